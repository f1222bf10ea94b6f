"""What clinics call their services and their records."""

import re

from approvals.cases.models import Document

Kind = Document.Kind

_SERVICES = {
    "allergy": r"allergist|allergy (?:clinic|and immunology|& immunology)|immunolog\w+",
    "audiology": r"audiolog\w+|audiogram|hearing (?:test|evaluation|assessment|aids?|clinic|specialist)",
    "bone density": r"dexa|dxa|bone densit\w+",
    "cardiac rehab": r"cardiac rehab\w*",
    "cardiology": r"cardiolog\w+|electrophysiolog\w+|heart (?:failure )?(?:clinic|doctor|specialist|cent\w+)",
    "colonoscopy": r"colonoscopy",
    "dentistry": r"dentist\w*|dental|oral surge\w+",
    "dermatology": r"derm(?:atolog\w+)?|skin (?:doctor|specialist|clinic)",
    "echocardiogram": r"echo(?:cardiogra\w+)?",
    "endocrinology": r"endocrin\w+|diabetes (?:clinic|specialist|cent\w+)",
    "ENT": r"(?-i:ENT)|otolaryngolog\w+|ear,? nose,? (?:and|&) throat",
    "gastroenterology": r"gastroenterolog\w+|(?-i:GI)(?! bleed)|digestive (?:health|specialist)",
    "geriatrics": r"geriatric\w*",
    "gynecology": r"gyna?ecolog\w+",
    "hematology": r"ha?ematolog\w+",
    "home health": r"home health",
    "imaging": r"radiology|imaging|(?-i:MRI|CT)|x-?rays?|ultrasound|mammogra\w+",
    "memory clinic": r"memory (?:clinic|cent\w+|assessment|service)|neuropsycholog\w+",
    "nephrology": r"nephrolog\w+|(?:kidney|renal) (?:doctor|specialist|clinic|team)",
    "neurology": r"neurolog(?:y|ists?)|movement disorders? (?:clinic|specialist)",
    "neurosurgery": r"neurosurg\w+",
    "nutrition": r"dieti[ct]ian|nutritionist|nutrition (?:therapy|counsel+ing|services)",
    "occupational therapy": r"occupational therap\w+|(?-i:OT)",
    "oncology": r"oncolog\w+|cancer (?:cent\w+|specialist)",
    "ophthalmology": r"ophthalmolog\w+|optometr\w+|(?:eye|retina|glaucoma) (?:doctor|specialist|clinic|exam\w*|care)",
    "orthopedics": r"ortho(?:pa?ed\w+)?",
    "pain management": r"pain (?:management|clinic|specialist|medicine)",
    "palliative care": r"palliative",
    "physical therapy": r"physical therap\w+|physio(?:therap\w+)?|(?-i:PT)(?!:|/INR)",
    "podiatry": r"podiatr\w+|chiropod\w+|foot (?:doctor|specialist|clinic)",
    "psychiatry": r"psychiatr(?:y|ists?)|behavioral health",
    "pulmonology": r"pulmonolog\w+|(?:pulmonary|lung|respiratory) (?:medicine|doctor|specialist|clinic|consult\w*)",
    "rheumatology": r"rheumatolog\w+",
    "sleep medicine": r"sleep (?:study|medicine|clinic|cent\w+|specialist)|polysomnogra\w+",
    "speech therapy": r"speech(?:.language| and language)? (?:therap|patholog)\w+|swallow(?:ing)? (?:study|evaluation)",
    "urology": r"urolog\w+",
    "vascular surgery": r"vascular (?:surge\w+|clinic|specialist)",
    "wound care": r"wound (?:care|clinic|cent\w+)",
}

RECORDS = {
    Kind.MEDICATION_LIST: (
        r"(?:medication|medicine|meds?) (?:list|record)|list of (?:\S+ ){0,3}(?:medications|medicines|meds)"
        r"|(?:current|active) medications"
    ),
    Kind.DISCHARGE_SUMMARY: r"discharge (?:summary|summaries|papers|paperwork|note|letter|report)",
    Kind.LAB_RESULTS: r"(?:lab|laboratory|blood test) (?:results?|reports?|work)|\blabs\b|blood ?work",
    Kind.IMAGING_REPORT: r"(?:imaging|radiology|x-?ray|mri|ct|ultrasound|echo\w*|scan) (?:reports?|results?)",
    Kind.VISIT_NOTES: r"(?:office|visit|progress|clinic|clinical|chart|consult\w*) notes?|visit summary",
    Kind.INSURANCE_CARD: r"(?:insurance|medicare|member id) cards?",
    Kind.LEGAL: r"power of attorney|advance directive|health ?care proxy|living will|\bPOA\b",
    Kind.REFERRAL: r"referral (?:letter|form|order)|copy of (?:the|her|his|your) referral",
}

_SERVICE = re.compile("|".join(rf"\b({pattern})\b" for pattern in _SERVICES.values()), re.IGNORECASE)


def services_in(text: str) -> list[str]:
    """In the order that they are written."""
    names = list(_SERVICES)
    return list(dict.fromkeys(names[(found.lastindex or 1) - 1] for found in _SERVICE.finditer(text)))


def records_in(text: str) -> list[Kind]:
    return [kind for kind, pattern in RECORDS.items() if re.search(pattern, text, re.IGNORECASE)]


def without_services(text: str) -> str:
    return _SERVICE.sub("", text)
