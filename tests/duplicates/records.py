"""Making, merging and looking at people."""

from cli.checks import verification

TOM, THOMAS, WEI = "CAN-5002", "CAN-5011", "CAN-5004"
ALDER = ("Backend Engineer", "Alder Systems", "Jan 2021", "Present")
BIRCH = ("Data Analyst", "Birch Analytics", "Mar 2016", "Dec 2020")
CEDAR = ("Warehouse Supervisor", "Cedar Freight", "Feb 2017", "Present")


def cv(name, *contacts, posts=(ALDER,), skills="Python, SQL", school="University of Bristol"):
    jobs = "".join(
        f"{title}, {employer}\n{start} - {end}\n- Did the work.\n\n" for title, employer, start, end in posts
    )
    return (
        f"{name}\n{' | '.join(contacts)}\n\nExperience\n{jobs}"
        f"Education\nBSc Physics, {school}, 2015\n\nSkills\n{skills}\n"
    )


def arrive(staff, text, job=None):
    [item] = staff.upload(text, job=job)
    assert item.candidate, item.problem
    return item.candidate.code


def merge(helen, kept=TOM, other=THOMAS, **choices):
    return helen.do("duplicate.merge", candidate=kept, duplicate=other, reason="One person", **choices)


def unmerge(helen, code=THOMAS):
    return helen.do("duplicate.unmerge", candidate=code, reason="Two people")


def show(staff, code):
    return staff.do("candidate.show", candidate=code).data


def pairs(staff, **which):
    found = staff.do("duplicate.list", limit=200, **which).data.pairs
    return {tuple(sorted((pair.candidate.code, pair.duplicate.code))): pair for pair in found}


def attempts(company, code, job="JOB-1001"):
    """Each with its stage, or how it ended."""
    listed = """SELECT attempt_no, CASE status_key WHEN 'active' THEN stage ELSE status_key END FROM app.v_application
                WHERE (candidate_code, job_code) = (%s, %s) ORDER BY attempt_no"""
    numbers, standings = zip(*company.sql(listed, code, job) or [(0, None)], strict=True)
    assert numbers in ((0,), tuple(range(1, len(numbers) + 1)))
    return list(filter(None, standings))


def assert_verifies(company):
    company.work()
    assert [finding for finding in verification(company.runtime) if not finding[1]] == []
