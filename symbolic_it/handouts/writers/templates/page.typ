// The look of a PDF handout. Colours are dark enough to print in grey, and never the only sign of anything.

#let ink = rgb("#1f3d63")
#let tones = (good: rgb("#17602b"), bad: rgb("#a01818"), plain: luma(80))

// A mark takes no room where it stands. The page looks up its marks, and sets those of each line in the margin.
#let mark(tone, words) = [#metadata((tone, words))<mark>]
#let margin-marks(margin) = context {
  let lines = ()
  for found in query(<mark>).filter(found => found.location().page() == here().page()) {
    let y = found.location().position().y
    if lines == () or calc.abs(lines.last().y - y) > 3pt { lines.push((y: y, marks: ())) }
    lines.last().marks.push(found.value)
  }
  set text(0.72em)
  set par(justify: false, leading: 0.35em)
  let free = 0pt
  for (y, marks) in lines.sorted(key: line => line.y) {
    let words = marks.dedup().map(mark => {
      let ((tone, words), count) = (mark, marks.filter(other => other == mark).len())
      let sign = (good: $checkmark$ + " ", bad: $times$ + " ", plain: none).at(tone)
      box(text(tones.at(tone), weight: if tone == "bad" { "bold" } else { "regular" },
        sign + words + if count > 1 { " (" + str(count) + ")" }))
    })
    let shown = block(width: margin - 3mm, align(left, words.join(" ")))
    let at = calc.max(y - 0.5em.to-absolute(), free)
    place(top + right, dx: -1mm, dy: at, shown)
    free = at + measure(shown).height + 2.5pt
  }
}

#let handout(title: "", subtitle: "", byline: "", width: 0mm, height: 0mm, margin: 0mm, size: 0pt, slides: false, fonts: (),
  lang: "en", body) = {
  set document(title: title, date: datetime.today())
  set page(width: width, height: height, margin: if slides { (x: margin, top: 13mm, bottom: 6mm) } else { margin },
    foreground: margin-marks(margin),
    footer: context align(if slides { right } else { center }, text(0.8em, luma(80), counter(page).display())))
  set text(size: size, font: ("New Computer Modern",) + fonts, lang: lang)
  set par(justify: not slides, spacing: if slides { 0.9em } else { 1.15em }, leading: if lang == "en" { 0.62em } else { 0.8em })
  set smartquote(enabled: false)
  show math.equation: set text(font: ("New Computer Modern Math",) + fonts, weight: 400)
  show heading: set text(ink)
  show heading: set par(justify: false)
  show heading: set block(above: 1.7em, below: 0.9em)
  show heading.where(level: 2): set text(1.14 * size)
  set list(spacing: 0.8em, indent: 0.6em)
  show link: set text(ink)
  show raw: set text(0.82 * size)
  show raw.where(block: true): set text(0.75 * size)
  show raw.where(block: true): code => block(breakable: code.lines.len() > 15, code)
  show raw.where(block: true): set par(justify: false)
  show raw.where(block: true): set block(width: 100%, fill: luma(246), inset: 0.7em)
  let head = align(center, {
    set par(justify: false)
    text(1.8em, ink, weight: "bold", title)
    if subtitle != "" { parbreak(); text(1.25em, ink, subtitle) }
    if byline != "" { parbreak(); byline }
  })
  if slides { page(align(horizon, head)) } else { block(width: 100%, below: 2em, head) }
  body
}

// The heading is there for the outline and for links. Its title stands on each of its slides.
#let slide(heading, title, body) = page(header: text(1.3em, ink, weight: "bold", title), header-ascent: 2.5mm, {
  place(hide(heading))
  set align(horizon)
  body
})

#let gap(words) = text(0.9em, luma(90), style: "italic", highlight(fill: luma(238), words))
#let caption(words) = block(width: 100%, spacing: 0.9em, align(center, text(0.9em, par(justify: false, words))))

#let tight(body) = text(top-edge: "bounds", bottom-edge: "bounds", body)

// One row of a derivation. All its parts stand in one paragraph, and so share a baseline.
// A wide row has `none` for its reason, and the row of that reason has `none` for its step.
#let row(indent, left-width, reason-width, left, step, reason, tag) = context {
  let note = {
    set text(0.85em, luma(50))
    set par(justify: false, leading: 0.45em)
    reason
  }
  let drop = measure(block(width: reason-width, note)).height - measure(block(width: reason-width, text(0.85em, "X"))).height
  tight({
    h(indent)
    box(width: left-width, align(right, left))
    box(step)
    box(height: 0.75em)
  })
  h(1fr)
  if reason != none { box(width: reason-width, baseline: (at: bottom, shift: calc.max(drop, 0pt)), note) }
  box(width: if reason-width > 0pt { 2.8em } else { auto }, align(right, tag))
}

#let steps(room, reason-width, centred, ..rows) = context {
  set par(justify: false)
  let (rows, room) = (rows.pos(), room.to-absolute())
  let left-width = calc.max(..rows.map(row => measure(row.at(0)).width))
  let width = left-width + calc.max(..rows.map(row => measure(row.at(1)).width))
  let tags = calc.max(..rows.map(row => measure(row.at(3)).width))
  let indent = if centred { calc.max(0pt, calc.min((room - width) / 2, room - width - tags - 8pt)) } else { 1em }
  block(width: 100%, above: 1em, below: 1.3em, for (place, parts) in rows.enumerate() {
    // No page break strands the first row or the last.
    let sticky = place < rows.len() - 1 and (place == 0 or place == rows.len() - 2 or parts.at(2) == none)
    let above = if parts.at(1) == none { 0.1em } else if place > 0 and rows.at(place - 1).at(1) == none { 1.1em } else { 0.85em }
    block(width: 100%, above: above, below: 0em, breakable: false, sticky: sticky,
      row(indent, left-width, reason-width.to-absolute(), ..parts))
  })
}

#let shown(tag, ..rows) = block(width: 100%, spacing: 1em, {
  set par(justify: false)
  align(center, grid(align: left, row-gutter: 0.8em, ..rows.pos().map(row => box(tight(row)))))
  place(right + horizon, tag)
})

#let shade = rgb("#f1f4f8")
#let frames = (
  statement: (shade, ink), theorem: (shade, ink), warning: (rgb("#fbf2f1"), tones.bad), quote: (none, luma(160)),
  callout: (luma(247), luma(120)),
)
// A short box is never cut, and one that no page could hold always is.
#let boxed(kind, body) = layout(size => {
  let whole = measure(block(width: size.width, body)).height < size.height * if kind in frames { 0.3 } else { 0.98 }
  if kind in frames {
    let (fill, stroke) = frames.at(kind)
    block(width: 100%, inset: (x: 0.9em, y: if fill == none { 0.2em } else { 0.75em }), fill: fill,
      stroke: (left: 1.5pt + stroke), breakable: not whole and kind != "statement", body)
  } else {
    block(width: 100%, breakable: not whole, inset: (y: 0.15em), align(if kind == "figure" { center } else { left }, body))
  }
})

#let labelled(..entries) = enum(tight: false, numbering: number => entries.at(number - 1).at(0),
  ..entries.pos().map(entry => entry.at(1)))

#let ruled(widths, header, ..cells) = {
  set par(justify: false)
  let cell(style, (columns, side, body)) = table.cell(colspan: columns, align: side + horizon, style(body))
  let head = if header == () { (table.hline(stroke: 0.7pt),) } else {
    (table.header(table.hline(stroke: 0.7pt), ..header.map(cell.with(strong)), table.hline(stroke: 0.4pt)),)
  }
  set table.cell(breakable: false)
  align(center, table(columns: widths, stroke: none, inset: (x: 0.4em, y: 0.42em), ..head,
    ..cells.pos().map(cell.with(tight)), table.hline(stroke: 0.7pt)))
}

#let picture(svg, width, caption) = block(width: 100%, breakable: false, spacing: 1.3em, align(center, {
  image(bytes(svg), format: "svg", width: width)
  block(width: 96%, above: 0.6em, text(0.9em, par(justify: false, caption)))
}))
