def _sheet(name):
    content = f"Name,Email,Stage\n{name} Quill,{name}@example.org,Screening\n"
    return {"files": [{"filename": "people.csv", "content": content.encode()}]}


CALLS = {
    "intake.import": ({"helen"}, _sheet("Imre") | {"job": "JOB-1006"}),
    "intake.imports": ({"helen"}, {}),
    "intake.reverse": ({"helen"}, {"batch": "IMP-1"}),
}


def set_the_scene(company):
    company.staff("helen").do("intake.import", **_sheet("Odile"))
