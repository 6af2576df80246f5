PRIYA, TOM, WEI, AIKO, FATIMA = ({"candidate": f"CAN-{number}"} for number in (5001, 5002, 5004, 5012, 5009))


def approved(company, whom=PRIYA, **terms):
    company.staff("maya").do("offer.draft", **whom, **{"base": 95_000} | terms)
    company.staff("maya").do("offer.submit", **whom)
    return company.staff("grace").do("offer.approve", **whom).data


def issued(company, whom=PRIYA, **terms):
    approved(company, whom, **terms)
    return company.staff("maya").do("offer.issue", **whom).data


def state(company, whom=PRIYA):
    offer = company.staff("helen").do("offer.show", **whom).data.offer
    return offer.state, offer.version_no, offer.approval


def notices(person):
    return [each.text for each in person.do("notification.list").data.notifications]
