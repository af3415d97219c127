// The look of a PDF handout. Colours are dark enough to print in grey, and never the only sign of anything.

#let ink = rgb("#1f3d63")
#let tones = (good: rgb("#17602b"), bad: rgb("#a01818"), plain: luma(80))

#let handout(title: "", byline: "", width: 0mm, height: 0mm, margin: 0mm, size: 0pt, slides: false, fonts: (),
  lang: "en", body) = {
  set document(title: title, date: datetime.today())
  set page(width: width, height: height, margin: if slides { (x: margin, top: 7mm, bottom: 9mm) } else { margin },
    footer: context align(if slides { right } else { center }, text(0.8em, luma(80), counter(page).display())))
  set text(size: size, font: ("New Computer Modern",) + fonts, lang: lang)
  set par(justify: not slides, spacing: 1.15em, leading: if lang == "en" { 0.62em } else { 0.8em })
  set smartquote(enabled: false)
  show math.equation: set text(font: ("New Computer Modern Math",) + fonts, weight: 400)
  show heading: set text(ink)
  show heading: set par(justify: false)
  show heading: set block(above: 1.7em, below: 0.9em)
  show heading.where(level: 2): set text(1.14 * size)
  set list(spacing: 0.8em, indent: 0.6em)
  show link: set text(ink)
  show raw: set text(0.82 * size)
  let head = align(center, {
    set par(justify: false)
    text(1.8em, ink, weight: "bold", title)
    if byline != "" { parbreak(); byline }
  })
  if slides { align(horizon, head); pagebreak() } else { block(width: 100%, below: 2em, head) }
  body
}

#let mark(tone, words) = box(text(0.85em, tones.at(tone), weight: if tone == "bad" { "bold" } else { "regular" }, {
  (good: $checkmark$ + " ", bad: $times$ + " ", plain: none).at(tone)
  words
}))

#let tight(body) = text(top-edge: "bounds", bottom-edge: "bounds", body)

// One row of a derivation. All its parts stand in one paragraph, and so share a baseline.
// A wide row has `none` for its reason, and the row of that reason has `none` for its step.
#let row(left-width, reason-width, left, step, reason, tag) = context {
  let note = {
    set text(0.85em, luma(50))
    set par(justify: false, leading: 0.45em)
    reason
  }
  let drop = measure(block(width: reason-width, note)).height - measure(block(width: reason-width, text(0.85em, "X"))).height
  tight({
    h(1em)
    box(width: left-width, align(right, left))
    box(step)
    box(height: 0.75em)
  })
  h(1fr)
  if reason != none { box(width: reason-width, baseline: (at: bottom, shift: calc.max(drop, 0pt)), note) }
  box(width: 2.8em, align(right, tag))
}

#let steps(reason-width, ..rows) = context {
  set par(justify: false)
  let rows = rows.pos()
  let left-width = calc.max(..rows.map(row => measure(row.at(0)).width))
  block(width: 100%, above: 1em, below: 1.3em, for (place, parts) in rows.enumerate() {
    // No page break strands the first row or the last.
    let sticky = place < rows.len() - 1 and (place == 0 or place == rows.len() - 2 or parts.at(2) == none)
    let above = if parts.at(1) == none { 0.1em } else if place > 0 and rows.at(place - 1).at(1) == none { 1.1em } else { 0.85em }
    block(width: 100%, above: above, below: 0em, breakable: false, sticky: sticky,
      row(left-width, reason-width.to-absolute(), ..parts))
  })
}

#let shown(tag, ..rows) = block(width: 100%, spacing: 1em, {
  set par(justify: false)
  align(center, grid(align: left, row-gutter: 0.8em, ..rows.pos().map(row => box(tight(row)))))
  place(right + horizon, tag)
})

#let boxed(kind, body) = if kind == "example" { block(width: 100%, breakable: false, spacing: 1.4em, body) } else { block(
  width: 100%, spacing: 1.1em, inset: (x: 0.9em, y: if kind == "quote" { 0.2em } else { 0.75em }),
  breakable: kind != "statement", body,
  fill: (statement: rgb("#f1f4f8"), warning: rgb("#fbf2f1"), quote: none).at(kind),
  stroke: (left: 1.5pt + (statement: ink, warning: tones.bad, quote: luma(160)).at(kind)),
) }

#let ruled(shares, header, ..cells) = {
  set par(justify: false)
  table(
    columns: shares, stroke: none, inset: (x: 0.4em, y: 0.36em), align: left + horizon,
    table.header(table.hline(stroke: 0.7pt), ..header.map(strong), table.hline(stroke: 0.4pt)),
    ..cells.pos().map(cell => table.cell(breakable: false, tight(cell))), table.hline(stroke: 0.7pt),
  )
}

#let picture(svg, width, caption) = block(width: 100%, breakable: false, spacing: 1.3em, align(center, {
  image(bytes(svg), format: "svg", width: width)
  block(width: 96%, above: 0.6em, text(0.9em, par(justify: false, caption)))
}))
