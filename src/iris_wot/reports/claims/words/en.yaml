# Each key is the terms that its phrases stand for, as `kind` or `kind:value`. See docs/claims.md.
# `word*` takes its regular endings, and `(a|b)` offers a choice.

# Small words
the: the, this, that, their own, same
the:shown: these, those
a: a, an
of: of, of what (is|was|has been)
of the: of what
of the book: of the market, of the (whole|entire|total|overall) market
from: from
since: since
until: until, till, through, thru, up to
to: to
by: by, by (a further|another)
in: >-
  in, during, within, into, inside, as (of|at), in terms of, measured by, when it comes to, regarding, as for,
  as regards, towards, (in|over) the course of, spread over, in (favour|favor) of, in the case of, in respect of,
  on the books of, under the heading of
in:across: across
in throughout: throughout, all through
among: among, amongst, one of, part of
at: at
"on": on, upon
for: for, worth
for:as: as
onward: onward, onwards
with: with, including, holding, having
between: between, (somewhere|anywhere) between
and: and, &, as well as, along with, alongside, plus, together with, and another, and a further
or: or, nor, i e, that is, ie, equivalent to, equal to, which is
own: "'s"
it: it, its, they, their, them, there, theirs, itself, themselves
latter:0: the former
latter:1: the latter
link: but, although, though, even though, yet, despite, in spite of, which, who, whose, where, when, so, thus, hence, however, nevertheless, nonetheless, even so, even as, of which, leaving, making it, putting it, placing it, placing, putting, giving
link:before: before, prior to
link:after: after, having first
link:then: then, and then, only to, subsequently, thereafter, afterwards, later
break: while, whilst, whereas, meanwhile, by contrast, in contrast, conversely, on the other hand, at the other (end|extreme), at the other end of the (scale|table|ranking|spectrum)
followed: followed by, followed closely by, closely followed by, then come*, next come*, trailed by
next: follow*, (come|comes|came|is|are|was|ranks) next, next in line
follows:1: >-
  (directly|immediately|right) (after|behind|below)
follows:-1: >-
  (directly|immediately|right) (before|above|ahead of)
link rank:high: led by, headed by, topped by
than: than, than what
versus: versus, vs, against, as against, (compared|by comparison|in comparison) (with|to), relative to, as opposed to, when compared (with|to)
respectively: respectively, in that order, in turn
together: >-
  together, combined, jointly, collectively, between them, taken together, put together, pooled, cumulatively,
  in combination, added together, lumped together, rolled together, as a (pair|trio|group|bloc), summing,
  (adding|added) up, adding together, pooling, combining, combine*, in tandem, aggregated, summed
either: either
both: both, alike
only: only, sole, solely, alone, just, on its own, by itself
except: non, except, except for, excluding, outside, outside of, apart from, aside from, other than, besides, barring, but for, with the exception of, leaving aside, save for
aside: aside, excepted, excluded
other: other, others, remaining, rest, remainder, elsewhere, peers, rivals, else
per: per
ratio: for (every|each), for every one
limit: mark, threshold, bar, barrier, milestone, ceiling, floor
noun:place: place, places, position, positions, spot, spots, rank, rung, rungs, notch, notches, slot
noun:shown: shown, listed

# Negation and quantifiers
not never: never, at no (point|time)
not: not, (did|does|do|is|was|were|are|has|have|had)n't, cannot, fail* to, (has|have) yet to, neither, not yet
not reach: not quite (reach|reached)
none: >-
  no, none, not one, not a single, not any, nobody, without, without any, without a single, free (of|from), no single
none group: nowhere
zero: nothing, nil
each: >-
  each, every, every single, apiece, individually, every one, without exception,
  (each|every) (successive|consecutive|passing)
each group: everywhere
each:steady: steadily, continuously, consistently, always, uninterruptedly, without interruption, year after year, month after month, quarter after quarter, at every step
all: all
any: any, any one, any single, anyone, ever
any group: anywhere
most: most of, the majority of, a majority of, the bulk of, the lion's share of

# Numbers
hedge:about: >-
  about, around, roughly, approximately, approx, some, circa, close to, near, in the region of, on the order of,
  an estimated, broadly, "~", ≈, somewhere (around|near), something like,
  in the (neighbourhood|neighborhood|vicinity) of
hedge:nearly: nearly, almost, virtually, practically, not quite, approaching
hedge:just_under: >-
  (just|slightly|a little|a shade|marginally|narrowly|a touch|a bit) (under|below|less than|fewer than),
  just (short|shy) of, shy of, a (fraction|whisker|hair|sliver|little) (under|below|short of), a (shade|touch) short of,
  slightly short of
hedge:just_over: >-
  (just|slightly|a little|a shade|marginally|narrowly|a touch|a bit) (over|above|more than),
  barely (over|above|more than), a (fraction|whisker|hair|sliver) (over|above)
hedge:>=: at least, no (less|fewer) than, not (less|fewer) than, upwards of, ≥
hedge:<=: at most, no (more|higher) than, not more than, ≤
utmost:high: a maximum of
utmost:low: a minimum of
hedge:>: in excess of, north of, well over, ">", comfortably over
hedge:<: under, well under, south of, "<"
hedge:=: >-
  exactly, precisely, fully, a mere, merely, barely, a full, a whopping, a hefty, a scant, a paltry, a meagre,
  a staggering, an impressive, a respectable
after:>=: or (more|above|higher|over), and (above|over)
after:<=: or (less|fewer|below|lower|under)
after:about: or so, or thereabouts
over: over
scale:3: thousand, thousands, k
scale:6: million, millions, m, mn, mln, mm
scale:9: billion, billions, bn, b, bln
scale:12: trillion, trillions, tn, trn, t
hundred: hundred
percent: "%, percent, per cent, pct"
points:2: (percentage|percent) (point|points), point, points, pp, ppt, pts, pt, p p
points:4: basis (point|points), bp, bps
times than: times what
multiple:2 than: (twice|double) what
times: times, x, ×, fold
multiple:2: twice, double, twofold
multiple:3: triple, treble, thrice, threefold
multiple:4: quadruple, fourfold
multiple:5: fivefold
multiple:10: tenfold
multiple:2 move:by: doubled, doubles, doubling
multiple:3 move:by: tripled, triples, tripling, trebled
multiple:4 move:by: quadrupled, quadruples, quadrupling
multiple:0.5 move:by: halved, halves, halving
multiple:5 move:by: quintupled
move:times by_factor: multiplied, multiplies, by a factor of
fraction:2: half
fraction:3: thirds
fraction:5: fifths
fraction:10: tenths
suffix: st, nd, rd, th
numbered: >-
  "#", (ranks|ranked|rank) (number|no), (is|at) (number|no .)
currency:USD/CAD/AUD/NZD/SGD/HKD: $, dollar, dollars
currency:USD: us $, us dollar, us dollars, u s dollars
currency:CAD: c $, ca $, canadian dollars
currency:AUD: au $, australian dollars
currency:EUR: €, euro, euros
currency:GBP: £, pound, pounds, sterling, pounds sterling
currency:JPY/CNY: ¥, yen, yuan
currency:CZK: kč, koruna, korunas, koruny, korun, czech (koruna|korunas|crowns)
currency:CZK/SEK/NOK/DKK: crowns
currency:CHF: francs, swiss francs
currency:INR: ₹, rupees

# Time
mark:quarter: q
mark:half: h
mark:fiscal: fy, fiscal, fiscal year, financial year
step:year: year, years, vintage, vintages, cohort, cohorts, calendar year
the step:year: the (full|whole|entire) year
step:quarter: quarter, quarters
step:month: month, months
step:half: half year, half years, semester
step:any: period, periods, snapshot, snapshots, survey, surveys, date, dates, reading, readings
yearly:year: annual, annually, yearly, a year, per annum
yearly:quarter: quarterly
yearly:month: monthly, a month
before:12: >-
  (previous|prior|preceding) year, (a|one|the) year (earlier|before|ago|previously), year (on|over|to) year, yoy, y / y,
  (same|corresponding) (period|quarter|month) (a year earlier|last year|of the previous year), on the year,
  year earlier
before:3: >-
  (previous|prior|preceding) quarter, (a|one|the) quarter (earlier|before|ago), quarter (on|over) quarter, qoq,
  on the quarter
before:1: (previous|prior|preceding) month, (a|one|the) month (earlier|before|ago), month (on|over) month
before:6: (previous|prior|preceding) half year
before:0: (previous|prior|preceding|earlier|comparison) (period|snapshot|survey|date|one), period before, previously
later: (following|next) (year|quarter|month|period), (a|one) (year|quarter|month) later, year after
edge:last: latest, latest available, most recent, final, closing, current
edge:first: opening, earliest, initial, starting
edge:last step:any: now, today, currently, at present, end of the (period|series)
edge:first step:any: (start|beginning) of the (period|series), outset, initially
window: >-
  (entire|whole|full) (period|series|history|span|window), over time, to date, on record, all time, so far,
  period (under review|covered|shown|observed), of the series, in the series,
  (over|across|during|for) the (period|window), since inception, in history, the series, the (whole|entire|full) run,
  over the years, the (whole|entire|full) (sample|dataset), (for|across) all time
close: end, close, year end, end of the year, quarter end, month end
mid: mid

partial: (incomplete|partial) (period|year|quarter|month), incomplete
missing: could not be computed, cannot be shown, (is|are|was) not available
selection: selected, a selection of

# Order
joint: joint, shared, sharing, (tie|ties|tied) for
rank:high verbal: top, tops, topped, topping
rank:high: >-
  highest, greatest, maximum, max, leading, leader, leaders, dominant, flagship, foremost, main, primary, chief,
  top ranked, highest ranked, number one, pole position, in the lead, in front, on top, at the top, heads the,
  headed the, head of the, dominate*, leads the (way|pack|field), led the (way|pack|field), unmatched, predominant,
  predominate*, most (active|important|significant), tops the (list|table|ranking|league),
  (takes|took|holds|held|claims) (the|) top (spot|place|slot), front runner, frontrunner, standout, premier,
  pre eminent, heavyweight, reigns supreme, second to none, out in front, top of the (list|table|ranking|league|pile)
only rank:high: >-
  (single|outright) highest, outright leader
rank:high size: >-
  largest, biggest, heaviest, single (largest|biggest), deepest, fattest, richest, best stocked,
  most (sizeable|substantial)
rank:high many: most
rank:high many facet:count: >-
  most (numerous|common|popular|frequent|widespread|frequently|commonly|widely|often), commonest, busiest,
  most (prolific|used|chosen)
rank:high timed: >-
  peak*, high water mark, high point, record (high|level), all time high, a high of, a record, zenith, apex, topped out,
  crested, summit, pinnacle, banner, high (mark|tide), record breaking, the record
rank:high fast: fastest, quickest, steepest, sharpest
rank:low: >-
  lowest, bottom, minimum, min, (bring|brings|brought|bringing) up the rear, at the (bottom|foot), laggard, tail end,
  least (active|important), (prop|props|propped|propping) up the (table|list|ranking),
  (bottom|foot) of the (list|table|ranking|league|pile), back marker, dead last
only rank:low: >-
  (single|outright) lowest
rank:last: last
rank:low size: >-
  smallest, lightest, tiniest, thinnest, slimmest, most modest, leanest, most (meagre|meager), slenderest, skimpiest
rank:low many: least
rank:low many facet:count: >-
  fewest, rarest, scarcest, quietest, least (numerous|common|popular|frequent|widespread|frequently|commonly|often),
  least (used|widely|chosen)
rank:low timed: >-
  trough*, low point, record low, all time low, a low of, nadir, bottomed, bottomed out, bottoms out, low water mark,
  low ebb
rank:low fast: slowest
rank:good: best, strongest, best performing, healthiest, top performing
rank:bad: worst, weakest, poorest, worst performing
rank:bad risk: riskiest, most (risky|at risk|troubled), (worst|hardest) hit, most (affected|afflicted)
rank:good risk: safest, soundest, cleanest, least risky
place:2: runner up, runners up
the place:2: the number two
the place:3: the number three
verb lasting: remain*, stay*, stuck, (hold|holds|held) (at|steady at|firm at)
verb between: >-
  (fall|falls|fell) between
verb:doing: >-
  booked, write, writes, wrote, written, writing, signed, produce*, provide*, attract*, gather*, (take|takes|took) in
verb still: kept, keep, keeps, retain*, maintain*, (hold|holds|held|hang|hangs|hung) on to
verb in the: >-
  (fall|falls|fell) (inside|within) the
verb in a group: >-
  (fall|falls|fell) (in|into) a (band|range|bracket)
closes: closed, closes, finish*, ended, ends, ending, settle*
boundary:first verb: start*, began, begin, begins, (opened|opens) (with|at)
boundary:last verb: >-
  (close|closes|closed|closing) (at|with|on|out)
completes: completes, completing, (rounds|rounding|rounded) (out|off)
not among: misses, missed, (miss|misses|missed) out on, (fall|falls|fell) outside
none topic:default: all performing, default free, (clean|spotless|unblemished) (record|sheet|slate)
place:-2: second (to|from) last, second last, next to last, penultimate, last but one, second from (bottom|the bottom)
place:2 comma compare:low: second only to
top:3: podium, top trio, leading trio
top:2: leading (pair|duo), top pair
extent:high: longest
extent:low: shortest
compare:high: >-
  higher, greater, above, ahead, ahead of, exceed*, surpass*, outstrip*, outpace*, outweigh*, outrank*, beat*, beaten,
  overtaken, eclipse*, in front of, edge* out, beyond, past, outdo, outdoes, outdid, clear*, breach*, extra, additional,
  (stand|stands|stood|pull|pulls|pulled|is|are) clear of, clear of, outsell*, outsold, outrun*, outran, outdistance*,
  up on, outscore*
crossing compare:high: pass*, cross*, broke through
compare:high much: dwarf*, tower* (over|above), overshadow*
compare:high little: pip, pips, pipped, (edge|edges|edged) (past|ahead of)
compare:high passing: overtake*, overtook
verb:became passing: become, becomes, became
compare:high size: larger, bigger, heavier
compare:high many: more
compare:high many topic:undrawn: more (left|) to draw
compare:high many facet:count: >-
  outnumber*, more (numerous|common|popular|frequent|widespread), more (widely|often|frequently|commonly)
compare:low: >-
  lower, below, behind, beneath, short of, short, adrift of, undershoot*, undershot, (fall|falls|fell|falling) short of,
  (fall|falls) (below|behind)
crossing compare:low: >-
  (fell|fallen|falling) (below|behind)
compare:low size: smaller, lighter
compare:low many: less
compare:low many topic:undrawn: less (left|) to draw
compare:low many facet:count: >-
  fewer, rarer, less (numerous|common|popular|frequent|widespread), less (widely|often|frequently|commonly)
compare:good: better, stronger, outperform*, healthier
compare:bad: worse, weaker, underperform*, poorer
compare:bad risk: riskier
compare:good risk: safer
compare:same: >-
  tie, ties, tied, level with, on a par, on par, identical, equal, equally, the same, match*, neck and neck, dead heat,
  in line with each other, (are|is) level, level pegging
lead:high: lead, leads, led
lead:low: trail*, lag*, (lag|lags|lagged|trail|trails|trailed) behind
as: as (much|large|high|big|great), the size of, the level of
as many facet:count: as (many|numerous|common)
regain: regain*, (recover|recovers|recovered) to (its|their|the)
regain:level: (return|returns|returned|back) to (its|their|the)
quality:high: high, large, big, heavy, strong, elevated, substantial, sizeable, significant, solid, robust, healthy, hefty, major, impressive, huge, exposed
quality:low: low, small, weak, modest, minor, marginal, tiny, limited, niche, thin
much: far, well, much, sharply, sharp, steep, steeply, strongly, significantly, substantially, markedly, considerably, dramatically, comfortably, by far, by a wide margin, by some distance, clearly, easily, a long way, way
little: slightly, slight, marginally, narrowly, modestly, a little, a shade, somewhat, fractionally, closely
little compare:high: just (ahead|ahead of|in front of|clear of)
little compare:low: just behind
gap: >-
  gap, difference, spread, differential, margin, distance, separate*, differ*, apart, shortfall, gulf, chasm, disparity,
  discrepancy, divide, divides, wedge
range: range*, vary, varies, varied, varying, span*, oscillate*, fluctuate*, corridor, stretches, stretched
range from: >-
  (run|runs|ran|running|extend|extends|extended) from, stretch from
end:low: at the (low|lower|bottom) end
end:high: at the (high|upper|top) end

# Change
move:high: >-
  rise, rises, rose, risen, rising, increase*, grow, grows, grew, grown, growing, growth, up, climb*, gain*, expand*,
  expansion, add, adds, added, adding, uptick, upturn, upswing, uplift, upward, upwards, pick* up, rebound*, swell*,
  lift*, raise*, boost*, (go|goes|went|gone|move|moves|moved|stepped|trended) up, bounced back, put on, step up,
  (step|steps) up, upsurge, mount*, firmed, ramp* up, scale* up, bulk* up, bounce*, rallied, augment*, enlarge*,
  (is|are|was|were) up, (gain|gains|gained) ground, (edge|edges|edged) upward, (turn|turns|turned) (up|higher),
  net (gain|increase|rise|addition)
healthy move:high: recover*, recovery, strengthen*
each:steady move:high: >-
  (been|kept|keeps|kept on) (rising|growing|increasing|climbing|expanding), been on the (rise|increase)
each:steady move:low: >-
  (been|kept|keeps|kept on) (falling|shrinking|decreasing|declining|dropping), been (in|on the) decline
move:high much: >-
  jump*, surge*, soar*, leap*, leapt, spike*, skyrocket*, boom*, shot up, balloon*, explode*, rocket*, mushroom*,
  vault*, took off, burgeon*
move:high little: (edge|edges|edged|inched|ticked|crept|nudged) (up|higher)
move:low: >-
  fall, falls, fell, fallen, falling, decrease*, decline*, drop, drops, dropped, dropping, down, shrink, shrinks,
  shrank, shrunk, shrinking, shrinkage, contracted, contraction, contracting, reduce*, reduction, lose, loses, lost,
  losing, shed, sheds, shedding, retreat*, recede*, slid, slide, slides, sliding, slip, slips, slipped, slipping,
  downturn, downward, downwards, (fall|falls|fell|falling|dropped|slipped|eased|pulled|came) back, pullback,
  (go|goes|went|gone|move|moves|moved|came|trended) down, cut, cuts, erode*, sank, gave (back|up), outflow, ease*, dip,
  dips, dipped, dipping, lowers, lowered, trim, trims, trimmed, trimming, pare*, drain*, drain* (out|away), dwindle*,
  diminish*, wane*, taper*, taper* off, tail* off, thin* out, thinned, sag, sags, sagged, soften*, melt*, melt* away,
  shave* off, (scale|scales|scaled|cut|pared) back, step down, (step|steps|stepped) down, drop off, dropoff,
  (fall|falls|fell|dropped) (off|away), (lose|loses|lost) ground, ebb, ebbs, ebbed, downswing, downtick, setback,
  curtail*, sink, sinks, sunk, evaporate*, retrench*, disappear*, vanish*, (run|runs|ran) off,
  (turn|turns|turned) (down|lower), net (decline|fall|drop|decrease|reduction)
healthy move:low: weaken*
move:low much: >-
  plunge*, plummet*, collapse*, tumble*, slump*, crash*, crater*, nosedive*, dive*, slash*, (fall|fell) off a cliff
move:low little: (edge|edges|edged|inched|ticked|drifted) (down|lower)
move:good: improve*, improvement
move:bad: worsen*, deteriorate*, deterioration
again: again, further, once (again|more), yet again
still: still
again verb: continue*, carried on
move:any: change*, move*, movement, variation, shift*, swing, swung, going, went, switch*
move:same: unchanged, no change
move:flat: flat, stable, steady, (broadly|virtually|almost|essentially|practically|roughly) (unchanged|flat|stable), little changed, stagnate*, held steady

# What is measured
share: >-
  share, shares, weight, proportion, percentage, portion, slice, market share, fraction, contribution, stake, piece,
  chunk, sliver
portion: >-
  account* for, represent*, (make|makes|made|making) up, constitute*, contribute*, concentrate*, comprise*, capture*,
  claim*, absorb*, weigh*, (is|are|was|were) responsible for, (stand|stands|stood) for, control*, corner*, soak* up,
  (speak|speaks) for, monopolise*
reach: reach*, attain*, hit, hits, hitting, (get|gets|got) to, achieve*, touch*, (get|gets|got) as (far|high) as
total: >-
  total, totals, overall, in total, altogether, aggregate, in aggregate, grand total, all told, as a whole, whole,
  entire, everything, global, consolidated, the sum, sum, in its entirety
total:all: in all
total:each: regardless of, irrespective of, across the board, whatever the
total:running: cumulative
noun wanted: demand, appetite
noun:running: stock
total:wide: (the bank|bank) wide, portfolio wide, network wide, group wide, system wide, national, nationally, nationwide, worldwide, countrywide, the nation, the (country|nation)'s, in the country, across the country, the us, the united states, u s
sums: >-
  totalled, totaled, totalling, totaling, a total of, (add|adds|added|adding) up to, (sum|sums|summed) to, a combined,
  (sum|sums|summed) up to, tot* up to, (come|comes|came) to a total of, tots up to
house: >-
  the bank, the institution, the lender, we, our, the network, the group, world bank, the industry, the sector,
  the (banking|bank) (system|industry|sector)
book: >-
  portfolio, portfolios, book, books, loan (book|books|portfolio|portfolios), mix, base, programme, program,
  business volume, network, networks, pipeline, card base
average: >-
  average, averages, averaged, averaging, mean, on average, avg, typical, typically, weighted average, on the average,
  the norm
average thing:loan: >-
  per (loan|contract|credit), ticket, tickets, ticket size, loan (size|sizes), per (borrowing|facility|deal|file),
  (size|sizes) of (a|the average) loan, deal (size|sizes)
facet:count: number, numbers, numbered, numbering, count, counts, counted, unit, units, tally, headcount
facet:money: principal, amount, amounts, value, values, money, funds, sums, by value, monetary, cash
facet:level: balance, balances, volume, volumes, size, sizes
facet:percent: rate, rates, ratio, ratios, incidence, frequency
topic:lend: >-
  lend, lends, lent, lending, lender, lenders, loaned, disburse*, disbursement*, disbursal*, advance*,
  (pay|pays|paid|paying) out, payout*, grant*, originate*, origination*, drew, draw, draws, drawn, drawdown*, drew down,
  drawn down, borrowing, borrowings, extend*, production, financed, financing, funded,
  (new|fresh) (loans|lending|business|credit), underwrote, underwritten, took out, taken out,
  (hand|hands|handed|put) out in loans, (lend|lends|lent|loaned) out, outlay*
topic:owe: >-
  owe*, outstanding, due, debt, debts, exposure, exposures, indebted, indebtedness,
  (still|left|yet) to (repay|be repaid), to repay, unpaid, receivable*, on the hook, obligations,
  (remain|remains|remaining) to be repaid, to be repaid, (left|still) to pay (back|off), unrepaid,
  (yet|still) to pay back
topic:lend debtor: borrowed
verb:doing takings: make, makes, made, get, gets, got, receive*, generate*, garner*, (pull|pulls|pulled) in
verb outgoing: >-
  (go|goes|going|went|gone|flow|flows|flowed) out
topic:owe debtor: owe, owes
verb topic:owe creditor: (is|are|was|were) owed
topic:owe to creditor: (owed|owing|due|debt) to
topic:owe group: debtor, debtors
topic:undrawn: >-
  undisbursed, undrawn, (yet|still|left|remaining) to be (disbursed|drawn), unused,
  (has|have|had) (yet|still) to (draw|draw down|be drawn|be disbursed),
  (yet|still|left|remaining|remain|remains|waiting|available) to (draw|draw down|disburse|be drawn|be drawn down|be disbursed|be paid out),
  not yet (drawn|disbursed|paid out), (undrawn|undisbursed|unused) (commitment|commitments),
  commitments still (waiting|) to be (paid out|disbursed|drawn), awaiting disbursement, untapped
topic:deposit: deposit*, on deposit, deposit (taker|takers|taking|gathering|gatherer|gatherers)
verb:doing topic:deposit: deposited
topic:default: >-
  default*, in default, delinquent, delinquency, soured, bad (loans|debt|debts), (end|ends|ended) up in default,
  (turn|turns|turned) sour
verb:became topic:default: >-
  (go|goes|went|gone|turned) (bad|sour), (go|goes|went|gone|fell) into default
facet:percent topic:default: >-
  likely to default, prone to default, default prone, (likelihood|probability|chance) of default
topic:npl: npl, npls, non performing, nonperforming, impaired
topic:late: past due, overdue, arrears
topic:provision: provision*, allowance*, ecl, expected credit (loss|losses)
topic:writeoff: write (off|offs), (written|wrote) off, writeoff*, charge (off|offs)
topic:interest: interest, yield, yields
topic:issue: issue*, issuance, issuances, (hand|hands|handed|give|gives|gave|given) out, distributed, in circulation
topic:open: opened, openings, opens, onboarded, onboarding, account acquisition
topic:repay: repaid, repayment*
risk: risk, risks, credit risk
risk inverse: >-
  (credit|asset|loan|portfolio) quality
thing:loan: >-
  loan, loans, credit, credits, contract, contracts, facility, facilities, deal, deals, operation, operations, signings,
  agreement, agreements
thing:card: card, cards
thing:account: account, accounts
thing:transaction: transaction*, payment*
thing:branch: branch, branches, office, offices, outlet, outlets, location, locations, storefront*
thing:bank: bank, banks, institution, institutions
the thing:bank facet:count: the bank (count|counts|tally)
thing:customer: customer*, client*, people, cardholder*, owner*, holder*, depositor*
thing:customer group: borrower*
group: >-
  market, markets, product, products, category, categories, group, groups, type, types, contributor*, player*,
  performer*, area, areas, bucket*, band, bands, tier, tiers, class, classes, name, names, recipient*, ones, territory,
  territories, jurisdiction*, line, lines, entry, entries, segment, segments, grouping, groupings, bloc, blocs, variety,
  varieties, variant, variants, kind, kinds, bracket, brackets

# Made of harmless words, and yet saying something that no rule reads
unread: >-
  all but, for the first time, (start|beginning) of, national debt, (get|gets|got) back,
  (extend|extends|extended) (its|their|the) lead, (best|worst|better|well|poorly) covered

# Causes and forecasts, which no rows can show
cause: >-
  because, because of, owing to, thanks to, caused, causes, causing, driven by, drove, drives, driving, as a result, result* (from|in),
  on the back of, fuelled by, fueled by, reflect*, explain*, stem* from, triggered, prompted, spurred, boosted by, helped by,
  in response to, therefore, consequently, due to (a|an|higher|lower|strong|stronger|weak|weaker|poor|rising|falling|increased),
  will, likely, expected, forecast*, projected, suggest*

# Words that assert nothing of their own
verb: >-
  is, are, was, were, be, been, being, has, have, had, do, does, did, stand, stands, stood, standing, sit, sits, sat,
  sitting, lie, lies, lay, lying, come, comes, came, coming, (come|comes|came|coming) (in|out), hold, holds, held,
  carry, carries, carried, carrying, record*, report*, post*, register*, log, logs, logged, see, sees, saw, seen,
  making, take, takes, took, taken, taking, (take|takes|took) up, deliver*, bring, brings, brought,
  (work|works|worked) out, amounted, amounting, (amount|amounts) to, equals, equalled, equaled, equate*, correspond*,
  ranks, ranked, placed, occupy, occupies, occupied, occupying, belong*, go, goes, gone,
  (go|goes|going|went|gone) out (of the|the) door, flow*, boast*, host*, house*, home to, command*, manage*, run, runs,
  ran, running, turn* in, mark*, cover*, located, based, found, situated, lodged, parked, bunched, clustered, grouped,
  valued, put, puts, supply, supplies, supplied, secure*, enjoy*, experience*, suffer*, display*, exhibit*, feature*,
  land*, emerge*, prove*, appear*, stand* out, stood out, repayable, lasting, attributable, attributed, allocated,
  directed, arranged, observed, noted, measured, occur, occurs, occurred, happened, (is|are|was|were) made up of,
  consist* of, composed of, form*, bear, bears, bore, sent, obtain*, operate*, contain*, include, includes, included,
  clock* (in|up), (weigh|weighs|weighed) in, (chalked|racked|notched) up, built up, accumulate*, amass*, set, tied up,
  channelled, offer*, resume*, (go|goes|went|gone) on to, seem*, rest, rests, reside*, look* after, handle*, process*,
  conclude*, (get|gets|got) off to, inked, struck, notch*, tallied, tallies, yielded, rank* as, (come|comes|came) to,
  qualify, qualifies, count* as, (round|rounds|rounded) to, (translate|translates|translated) (to|into),
  (is|are|was|were) worth, (turn|turns|turned) out, confined, limited to, capped, pegged, estimated, calculated, stated,
  gives, give, gave, given, leaves, shoulder*, spread across, split between, divided, centred, centered, accrue*,
  domiciled, entrusted, hover*, (sign|signs|signed) up, sign, signs, signing, lists, read, reads, slot* in, slots,
  (go|goes|went|gone) down as, (trace|traces|traced) back, serve*, served by, done, earmarked, destined, reserved,
  (is|are) enough to, suffice* to, (it takes|it took), (end|ends|ended) up, (wind|winds|wound) up,
  (show|shows|showed) up, (come|comes|came) away, (rack|racks|chalk|chalks|notch|notches) up, (ring|rings|rang) up,
  (check|checks|checked) in, (tip|tips|tipped) the scales, muster*, sport*, harbour*, harbor*, accommodate*, possess*,
  owns, owned, placed with, entrust*, park, parks, deploy*, channel*, funnel*, routed, flowed, pour*, scoop*, bag, bags,
  bagged, execute*, computed, compute*, tally*, ranking as, stack* up, encompass*, involve*, concern, concerns,
  relate* to, pertain* to, apply to, applies to, attach* to, hail* from, dates from, date from, dating from, sustain*,
  runs to, run to, ran to, (boil|boils) down to, nets out, reckoned, counted in, (take|takes|took) place, cluster*,
  sitting on, (get|gets|got) by, (make|makes|made) do, (stand|stands|stood) out as, used, in use,
  (go|goes|going|went|gone) to, (fall|falls|fell) within
noun: >-
  figure, figures, level, levels, ranking, rankings, league table, list, field, pack, activity, performance, result,
  results, outcome, term, terms, maturity, maturities, tenor, tenors, basis, measure, metric, side, case, one's,
  footprint, presence, franchise, pool, source, destination, part, pace, momentum, concentration, picture, trend,
  pattern, scale, sheet, hand, door, time, course, range of products, in the range, choice, hands, coffers, vaults,
  ledger, effort, haul, tally of, showing, standings, order, hierarchy, league, ladder, spectrum, lot,
  rest of the field, way, point of view, perspective, angle, count basis, face, headline figure, outturn, track record,
  experience, uptake, take up, popularity, option, options, offering, lineup, line up, horizon, length, schedule, heart,
  core, centre, center, hub, hubs, engine, pillar, mainstay, backbone, workhorse, intake, statement, crop, batch,
  harvest, reckoning, standpoint, yardstick, gauge, criterion, roster, roll, leaderboard, pie, pot, sample, population,
  universe, scene, landscape, map
filler: >-
  under review, often, also, too, back, already, even, indeed, notably, in particular, in fact, of course, for its part,
  for their part, moreover, furthermore, in addition, additionally, finally, likewise, similarly, actually, simply,
  here, such, single, own, respective, relatively, comparatively, quite, rather, very, for (example|instance), namely,
  on this measure, at that (point|time), depending on, according to, concerned, considered, in question, unsurprisingly,
  interestingly, importantly, crucially, effectively, firmly, directly, respectable, different, distinct, individual,
  taking, looking at, turning to, all in, ultimately, eventually, out, strikingly, remarkably, surprisingly, curiously,
  tellingly, naturally, evidently, plainly, squarely, solidly, duly, truly, really, basically, simply put, in short,
  in sum, in other words, put differently, at the same time, that said, in practice, as it stands, on this basis,
  by this measure, by that measure, for comparison, by comparison, for reference, for context, to be precise, nominal,
  absolute, actual, banking, newly, handsome, notable, remarkable, striking, telling, clear cut, undisputed,
  corresponding, relevant, to be exact, inclusive, strictly speaking, all the same, predictably, incidentally,
  admittedly, certainly, in effect, in truth, in the event, in the end, for the record, of note, worth noting,
  it is worth noting that, note that, we note that, we find that, we see that, the data (show|shows) that,
  the (table|chart|figures|numbers) (show|shows|confirm|confirms) that, as it (happens|turns out), for what it is worth,
  to (its|their) name, to choose from, at (its|their) disposal, under (its|their) belt, when all is said and done,
  at the end of the day, on balance, on paper, as things stand, mere, sheer, whopping, staggering, neatly, conveniently,
  nicely, quietly, promptly, geographic, geographical, geographically, various, particular, specific, tightly
meta: >-
  this report, the report, report's, analysis, table, tables, chart, charts, graph, section, sections, summary, overview,
  breakdown, broken down, distribution, split, detail, details, detailed, data, dataset, method, methodology, note, notes,
  appendix, committee, management, board, reader, readers, review*, present*, show, shows, showed, showing, describe*,
  summarise*, summarize*, illustrate*, compares, comparison, examine*, prepare*, recommend*, recommendation*, should, please,
  thank, thanks, thank you, hello, you, your, i, question, questions, attention, monitor*, watch*, warrant*, deserve*, merit*,
  following, see below, see above, (table|chart|section) (below|above), executive, key, findings, conclusion,
  introduction, context, evolution, profile, outlook, headline, view, snapshot of, glance, let, us, look*, information
