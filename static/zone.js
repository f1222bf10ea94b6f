// Offers the browser's own time zone, which is usually right.
const zone = document.querySelector("select[name=timezone]");
const own = Intl.DateTimeFormat().resolvedOptions().timeZone;
if (!zone.value && [...zone.options].some((option) => option.value === own)) zone.value = own;
