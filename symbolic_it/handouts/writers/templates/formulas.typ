// What formulas/typst.py calls, and the measuring of formulas.

#let blank(width) = box(width: width, height: 1.3em, baseline: 0.3em, stroke: (bottom: 0.5pt))
#let framed(body) = box(stroke: 0.5pt, inset: (x: 0.3em), outset: (y: 0.6em), $body$)
#let matrix-rows(..rows) = math.mat(delim: none, ..rows)
#let aligned-rows(..rows) = math.mat(
  delim: none, align: left, column-gap: 0em, row-gap: 0.6em, ..rows,
)
#let case-rows(..rows) = math.mat(delim: ("{", none), align: left, column-gap: 1em, ..rows)
#let stacked-rows(..rows) = rows.pos().map(row => row.join()).join(linebreak())

// The width and height of each formula, in em.
#let extents(formulas) = {
  set text(size: 10pt, top-edge: "bounds", bottom-edge: "bounds")
  context metadata(formulas.map(formula => {
    let size = measure(formula)
    (size.width / 10pt, size.height / 10pt)
  }))
}
