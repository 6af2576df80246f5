# ruff: noqa: E501
import csv
import io

HEADER = (
    "First Name,Last Name,Email,Phone,Job,Stage,Status,Source,Application Date,Rejection Date,Rejection Reason,Notes"
)
PEOPLE = f"""{HEADER},Gender,Desired Pay,Notice
Ingrid,Søborg,ingrid@example.org,+44 20 7946 0958,Data Analyst,Phone Screen,Active,Meetup,2024-03-04,,,Keen,F,91000,1 month
Kofi,Mensah,kofi@example.org,,JOB-1002,Onsite,Rejected,Meetup,2024-03-14,2024-04-02,Location,=1+1,M,,
Kofi,Mensah,KOFI@example.org,,Data Analyst,Offer,Hired,,2024-09-02,,,,M,,
Renée,Dubois,,020 7946 0123,Pastry Chef,Offer,Active,,2024-05-06,,,,F,,
Noor,Haddad,,,Data Analyst,Applied,Active,,2024-05-07,,,,F,,
Abe,Lindt,ingrid@example.org,,Data Analyst,Parked,,,2024-06-07,,,,M,,
"""


def rows_of(text):
    return list(csv.reader(io.StringIO(text)))


def as_csv(rows, separator=",", encoding="utf-8"):
    csv.writer(text := io.StringIO(), delimiter=separator).writerows(rows)
    return text.getvalue().encode(encoding)


def as_xlsx(**sheets):
    import openpyxl

    book = openpyxl.Workbook(write_only=True)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


def as_xls(rows):
    import xlwt

    sheet = (book := xlwt.Workbook()).add_sheet("People")
    day = xlwt.easyxf(num_format_str="D-MMM-YY")
    for number, row in enumerate(rows):
        for place, cell in enumerate(row):
            sheet.write(number, place, cell, *[day] * hasattr(cell, "year"))
    book.save(content := io.BytesIO())
    return content.getvalue()


def file(content, filename="people.csv"):
    return {"filename": filename, "content": content.encode() if isinstance(content, str) else content}
