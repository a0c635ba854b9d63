// Sets the blocks as paper.py gives them. Every text arrives as data, so none of it is ever read as Typst.
#let report = json(bytes(sys.inputs.report))

#let (ink, muted, rule, wash) = (rgb("#1c2733"), rgb("#5b6877"), rgb("#dde2e8"), rgb("#f4f6f9"))
#let (navy, amber, violet) = (rgb("#1f4e79"), rgb("#73520f"), rgb("#5f4b8b"))
// The last of each is inside Typst, so a machine with no fonts prints too.
#let sans = ("Helvetica", "Arial", "Liberation Sans", "Libertinus Serif")
#let serif = ("Charter", "Georgia", "Libertinus Serif")

#set document(title: report.title)
#set text(font: sans, size: 9.5pt, fill: ink, lang: report.language, hyphenate: false, ligatures: false)
#set par(leading: 0.7em, spacing: 1.05em)
#set page(
  paper: "a4",
  margin: (x: 18mm, top: 21mm, bottom: 19mm),
  header: if report.draft != none {
    block(width: 100%, fill: rgb("#fff3cd"), inset: 5pt, align(center, text(8.5pt, amber, strong(report.draft))))
  },
  footer: context text(7.5pt, muted, {
    report.origin
    h(1fr)
    counter(page).display("1 / 1", both: true)
  }),
)
#show heading: set text(font: serif, size: 11pt)
#show heading: set block(above: 1.5em, below: 0.85em)
#show heading.where(level: 1): set text(size: 20pt)
#show heading.where(level: 1): set par(leading: 0.4em)
#show heading.where(level: 1): set block(above: 18pt, below: 15pt)
#show heading.where(level: 2): set text(size: 14pt)

#let styles = (
  bold: text.with(weight: "bold"),
  italic: emph,
  code: text.with(font: "DejaVu Sans Mono", size: 0.85em),
  regular: text.with(weight: "regular"),
  dotted: underline.with(stroke: (paint: violet, dash: "dotted", thickness: 0.8pt), offset: 2pt),
  capitals: it => text(tracking: 0.6pt, upper(it)),
  raised: super.with(typographic: false),
  large: text.with(size: 16pt),
)
#let marked(body, mark) = if mark.starts-with("#") {
  text(fill: rgb(mark), body)
} else if mark.starts-with("on#") {
  box(fill: rgb(mark.slice(2)), inset: (x: 3pt), outset: (y: 2.5pt), radius: 4pt, body)
} else { styles.at(mark)(body) }

// A word that is longer than its line would run off the page.
#let breakable(words) = words.replace(regex("\\S{40}"), found => found.text + sym.zws)
#let line-of(runs) = runs.map(run => run.marks.rev().fold([#breakable(run.text)], marked)).join()

#let swatch(key) = if key.colour == none {
  box(width: 7pt, line(angle: 90deg, length: 7pt, start: (3pt, 0pt), stroke: (dash: "dashed", thickness: 0.8pt)))
} else { box(width: 7pt, height: 7pt, fill: rgb(key.colour)) }

#let set-table(node) = layout(room => {
  let (size, inset) = (8pt, 4.5pt)
  let widest(texts) = calc.max(..texts.map(it => measure(text(size, strong(it))).width))
  let margin(column) = 2 * inset + if column.padded { 7pt } else { 1pt }
  let least = node.columns.map(it => widest(it.words) + margin(it))
  let most = node.columns.map(it => widest(it.words + it.lines) + margin(it))
  // As a browser does: no word is cut, and the room left goes to the columns that would wrap. Failing that, it shrinks.
  let scale = calc.min(1, room.width / least.sum())
  let columns = if most.sum() <= room.width {
    most.enumerate().map(((index, width)) => if index == node.widest { 1fr } else { width })
  } else if scale < 1 {
    least.map(width => width * scale)
  } else {
    least.zip(most).map(((low, high)) => low + (room.width - least.sum()) * ((high - low) / (most.sum() - least.sum())))
  }
  let cells(rows, style: it => it, ..more) = rows.flatten().map(cell => table.cell(
    colspan: cell.span, align: if cell.number { right } else { left }, fill: if cell.ground != none { rgb(cell.ground) },
    ..more, style([#line-of(cell.runs)]),
  ))
  set text(size: size * scale)
  set par(leading: 0.5em)
  block(breakable: node.body.len() > 14, table(
    columns: columns,
    stroke: (_, _) => (bottom: 0.4pt + rule),
    inset: (x: inset * scale, y: 4pt * scale),
    ..if node.head != () { (table.header(..cells(node.head, style: strong, stroke: (bottom: 0.9pt + ink))),) },
    ..cells(node.body),
    ..cells(node.foot, style: strong),
  ))
})

#let set-all(nodes) = for node in nodes {
  let kind = node.kind
  if kind == "paragraph" {
    let words = par(if node.small { text(8pt, [#line-of(node.runs)]) } else { [#line-of(node.runs)] })
    if node.sticky { block(sticky: true, words) } else { words }
  } else if kind == "heading" {
    let words = [#line-of(node.runs)]
    heading(level: node.level, if node.label { text(8pt, font: sans, [#words]) } else { words })
  } else if kind == "masthead" {
    let parts = node.parts.map(line-of)
    block(width: 100%, stroke: (top: 3pt + navy), inset: (top: 11pt), text(8.5pt, muted, {
      parts.slice(0, -1).join(h(8pt))
      if parts.len() > 1 { h(1fr) }
      parts.last()
    }))
  } else if kind == "tiles" {
    set text(8pt)
    set par(spacing: 0.85em, leading: 0.5em)
    let columns = if node.tiles.len() <= 4 { node.widths.map(width => width * 1fr) } else { (1fr,) * 3 }
    let across = columns.len()
    let tiles = node.tiles.map(tile => grid.cell(breakable: false, set-all(tile)))
    block(above: 16pt, grid(columns: columns, gutter: 7pt, inset: 9pt, fill: (x, y) => if y * across + x < tiles.len() { wash }, ..tiles))
  } else if kind == "terms" {
    set text(8.3pt)
    let pairs = node.pairs.map(((term, told)) => (text(muted, [#line-of(term)]), [#set-all(told)]))
    grid(columns: (if node.brief { 22mm } else { 36mm }, 1fr), column-gutter: 8pt, row-gutter: 0.8em, ..pairs.flatten())
  } else if kind == "table" {
    set-table(node)
  } else if kind == "list" {
    (if node.numbered { enum } else { list })(spacing: 0.9em, ..node.items.map(item => [#set-all(item)]))
  } else if kind == "listing" {
    block(width: 100%, fill: wash, inset: 7pt, text(7.5pt, raw(breakable(node.text), block: true)))
  } else if kind == "caption" {
    block(sticky: true, above: 1.5em, text(8.5pt, strong([#line-of(node.runs)])))
  } else if kind == "callout" {
    block(width: 100%, fill: rgb("#fdf6e7"), inset: 8pt, set-all(node.blocks))
  } else if kind == "commentary" {
    block(width: 100%, fill: rgb("#f6f4fa"), stroke: (left: 2pt + violet), inset: (x: 10pt, y: 8pt), set-all(node.blocks))
  } else if kind == "figure" {
    block(width: 100%, above: 1.5em, breakable: not node.whole, set-all(node.blocks))
  } else if kind == "section" {
    set text(size: 8.5pt) if node.small
    let body = {
      if node.ruled { block(sticky: true, below: 13pt, line(length: 100%, stroke: 0.5pt + rule)) }
      set-all(node.blocks)
    }
    // A short section stays on one page, and so a finding with its chart.
    block(above: 16pt, width: 100%, if node.long { body } else { layout(room => {
      block(width: 100%, breakable: measure(body, width: room.width).height > if node.small { 70mm } else { 135mm }, body)
    }) })
  } else if kind == "picture" {
    let share = if node.svgs.len() > 1 { 100% } else { 80% }
    block(width: 100%, for svg in node.svgs {
      block(spacing: 0pt, width: 100%, layout(room => {
        let picture = image.with(bytes(svg), format: "svg", alt: node.alt)
        let tall = measure(picture(width: room.width * share)).height > 205mm
        if tall { picture(height: 205mm) } else { picture(width: share) }
      }))
    })
  } else if kind == "legend" {
    par(text(8pt, node.keys.map(key => [#swatch(key)~#breakable(key.name) #key.value]).join([#h(9pt) ])))
  } else if kind == "beside" {
    let keys = node.legend.at("keys", default: ()).map(key => (swatch(key), breakable(key.name), key.value))
    grid(
      columns: (55mm, 1fr), gutter: 10mm, align: horizon,
      set-all((node.picture,)),
      text(8.5pt, table(
        columns: (auto, 1fr, auto), align: (left, left, right), inset: (x: 3pt, y: 5pt),
        stroke: (_, _) => (bottom: 0.4pt + rule), ..keys.flatten(),
      )),
    )
  } else {
    panic("no layout for " + kind)
  }
}

#set-all(report.blocks)
