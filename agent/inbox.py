from approvals.sms.carrier import Receipt


def receive(receipt: Receipt, opt_out_type: str = "") -> None:
    raise NotImplementedError
