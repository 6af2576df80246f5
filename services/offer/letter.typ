// The letter's look. Its words arrive as data, so nothing that anyone wrote is ever read as markup.
#let letter = json(bytes(sys.inputs.letter))
#set document(title: letter.title, author: letter.company)
#set text(font: letter.fonts, fallback: letter.falls_back, size: 11.5pt, hyphenate: false)
#set par(leading: 0.75em, spacing: 1.3em)
#set page(
  paper: "a4",
  margin: (x: 2.5cm, top: 3.4cm, bottom: 2.5cm),
  header: {
    set text(size: 13pt, weight: "bold", dir: if letter.is_rtl { rtl } else { ltr })
    block(below: 0.6em, width: 100%, letter.company)
    line(length: 100%, stroke: 0.5pt + luma(150))
  },
  foreground: if letter.is_draft { rotate(-40deg, text(90pt, fill: rgb(0, 0, 0, 20), "DRAFT")) },
)
#show heading: set block(below: 1.1em)

#for part in letter.parts {
  set text(dir: if part.is_rtl { rtl } else { ltr })
  if part.kind == "heading" {
    heading(part.text)
  } else if part.kind == "terms" {
    table(
      columns: (auto, 1fr),
      inset: (left: 0pt, right: 1.5em, y: 0.6em),
      stroke: (y: 0.5pt + luma(200), x: none),
      ..part.rows.map(row => (strong(row.first()), row.last())).flatten(),
    )
  } else {
    par(part.text)
  }
}
