# The English of questions. A key is a kind of item (see items.py) and, after a space, its meaning. Phrases are
# separated by commas, `{a|b|}` spells out alternatives, and the longest phrase wins. Case and accents do not count.
#
# A word belongs under `filler` only if no question changes its answer when the word is taken out.

filler: >-
  a, an, the, of, in, on, at, to, from, for, between, into, onto, within, inside, during, throughout, through, thru,
  about, regarding, concerning, re, as, with, via, among, amongst, amid, that, this, these, those, it, its, they, them,
  their, theirs, there, here, i, me, my, mine, we, us, our, ours, you, your, yours, he, she, his, her, whose, whom, am,
  is, are, was, were, be, been, being, do, does, did, done, doing, have, has, had, having, can, could, would, should,
  shall, might, may, must, will you, let, lets, whats, hows, im, id like, get, gets, got, gotten, getting, give, gives,
  gimme, show, shows, showing, shown, tell, telling, see, seeing, look, looks, looked, looking,
  {look|looks|looked|looking} like, view, display, pull, pulling,
  {pull|bring|look|draw|dig|whip|write|work|call} {up|out}, set out, fetch, find, find out, figure out, grab, send,
  sending, bring, put, {put|pull|throw|putting|pulling} together, provide, providing, giving, prepare, produce,
  generate, make, draw, plot, chart, graph, visualise, visualize, tabulate, calculate, compute, run, confirm, remind,
  present, lay out, map out, {walk|take|talk|run} {me|us} through, {can|could|would} you share, please share,
  share with {me|us}, need, needs, needed, want, wants, wanted, wish, like, love, know, understand, wonder, wondering,
  curious, curiosity, out of {curiosity|interest}, interested, keen, hoping, hope, trying, try, help, mind, care,
  appreciate, appreciated, happen, happened, able, possible, if possible, if {you|i|we} {can|could|may},
  if you {do not mind|would|have it|have them}, {wondering|wonder|great|helpful|grateful|nice|check|see|know} if,
  whether, {when|if|whenever} you {get|have} a {chance|moment|minute|second|sec}, no {rush|hurry|worries}, any chance,
  by any chance, please, pls, plz, kindly, thanks, thank, thx, ty, cheers, regards, {best|kind} regards, many thanks,
  thanks {a lot|a million|so much|very much}, thank you {so|very} much, much appreciated, in advance, hi, hello, hey,
  dear, iris, all right, alright, folks, guys, good {morning|afternoon|evening|day}, morning, afternoon, sorry,
  sorry to bother, excuse me, ok, okay, so, well, helpful, useful, yes, yeah, um, hmm, oh, actually, really, basically,
  simply, exactly, precisely, exact, roughly, approximately, ballpark, maybe, perhaps, quick, quickly, real quick,
  brief, briefly, urgently, asap, again, anyway, by the way, btw, fyi, question, query, favour, favor, thing,
  one more {thing|question}, {last|another|next} {question|thing}, sanity check, idea, sense, picture, overview,
  summary, summarise, summarize, snapshot, recap, rundown, report, reports, reported, table, figure, figures, numbers,
  data, dataset, data set, database, stats, statistics, info, information, detail, details, detailed, result, results,
  answer, analysis, analyse, analyze, update, headline, situation, {bar|line|pie} {chart|graph}, slide, slides, deck,
  presentation, memo, note, meeting, review, briefing, dashboard, committee,
  {risk|credit|audit|executive} {committee|team|department|review|report|meeting|pack},
  for {my|our|the} {manager|boss|director|colleague|cfo|ceo|cro},
  {manager|boss|director|colleague|cfo|ceo|cro} {asked for|wants|needs} {it|this|them}, alco, treasury team,
  finance team, pack, {quarterly|annual|monthly|weekly} {review|meeting|pack|deck|committee},
  for {the|my|our} {quarterly|annual|monthly} report,
  {today|tomorrow|monday|tuesday|wednesday|thursday|friday} {meeting|committee|board|review|call},
  {for|by|before} tomorrow, hold, holds, held, holding, operate, operates, operated, exist, exists, existed, stand,
  stands, stood, standing, sit, home to, {play|plays} host to, host, hosts, own, owns, owned, run by, serve, serves,
  serving, manage, manages, managed, boast, boasts, sits, sitting, sat, located, based, situated, presence, a presence,
  do business, doing business, keep, keeps, kept, carry, carries, carried, maintain, maintains, recorded, record,
  on record, on file, on {the|our} books, listed, counted, come, comes, came, {come|comes|came} {to|in|out}, go, goes,
  went, gone, {go|goes|went|gone} out, {amount|amounts|amounted} to, reach, reached, {end|ends|ended} up, receive,
  receives, received, take, takes, taking, took, taken, saw, seen, fare, fared, belong, belongs, belonging,
  fall {into|in|under}, {account|accounts|accounted} for, using, use, considering, consider, given, concerned, terms of,
  in terms of, when it comes to, with {respect|regard} to, as {for|regards}, as far as, according, measured, expressed,
  include, includes, classified, marked, flagged, labelled, labeled, tagged, called, named, ones, mark, threshold, set,
  some, both, either, whole, entire, distinct, unique, different, various, respective, corresponding, associated,
  already, still, then, once, but, out, up, down, back, how, very, inclusive, period, window, range, span, timeframe,
  time frame, stretch, course of, over the course of, covering, spanning, dated, date, portfolio, book, level of,
  levels of, {the|our|this} bank, bank wide, bankwide, network, system, in {thousands|millions|billions},
  {highest|largest|biggest|high|most|top} to {lowest|smallest|low|least|bottom}, {highest|largest|biggest} first,
  descending, in descending order, in order, order, sorted, ordered, where possible, as part of, that is all, i mean,
  i meant, it should be, rather, switch, make it, make that, the state of, be nice, as requested, banking industry,
  industry wide, {i|am|we|are} after, two ways, according to {the|our|your} {data|figures|records}, grateful, glad,
  obliged, for {context|reference|completeness}, bottom line, in a nutshell, at a glance, offhand, off hand, served,
  served by, compete, competes, competing, lasting, {the|the whole|the entire} industry, banking sector, survey,
  surveyed, {on|in} the statement, pivot, pivot table, spreadsheet, visual, attributable, attributed, relating, related,
  pertaining, involving, {come|comes|came} {from|with}, {finish|finished} at, amounting, totalling, totaling, grid,
  crosstable, {system|network|industry|sector|portfolio|book|company|group} wide, geographic, geographical,
  geographically, carrying, {left|end|ends|ended} {up|} with,
  {finishing|reconciling|updating|drafting|finalising|finalizing} {a|the|my|our} {slide|deck|note|report|pack|memo|presentation},
  {no|without a|without any} {split|breakdown} {needed|required|necessary|},
  {risk|finance|treasury|audit|compliance|marketing} {wants|needs|would like|asked for|is asking for},
  {each|} counted once, {with no|no|without} double counting, {in|as} {the|} {rows|columns},
  {down|on|along} the {side|left}, {across|on|along} the top, {one|a} {line|sentence} for the {board|committee},
  the two figures, both figures, both numbers, snapshots, surveys, for the {regulator|auditor|auditors}, anything,
  write {a|an|me|us}, if {it|that} is {no|not too much} trouble, if no trouble, if it's no trouble, someone, somebody,
  anyone know, is enough, will do, would do, is fine, {the|our|this} bank wide, {two|three} {numbers|figures|counts},
  the {two|three} {numbers|counts}, {in|into} {one|another|the other|the next|separate|adjacent} {column|columns},
  {audit|credit|working} file, w /, survey dates, {intro|short} paragraph, paragraph, covers,
  {if|when} {convenient|you have time|you are free}, at your convenience, {at|to} hand, handy, top line, topline,
  heads up, one liner, stay, stayed, headline number, in {one|the other} column, in the other

# Harmless, except just before a noun of the catalog: "good loans", "checking accounts", "short term".
filler loose: >-
  good, fine, great, cool, perfect, right, short, simple, urgent, complete, full, single, individual, checking, check, working, operating, writing, preparing, reporting, actual, management, team, board, audit

# Harmless in the request ("my boss asked for"), and not once it has named a figure: "loans that customers asked for".
filler request: >-
  manager, boss, director, colleague, cfo, ceo, cro, flag, highlight, spot, pick out, single out, tot up, compile,
  assemble, gather, collect, extract, retrieve, export, print, outline, describe, illustrate, examine, explore, inspect,
  investigate, study, determine, establish, quantify, specify, supply, forward, email, ping, shoot, drop me,
  {dig|drill|dive} {into|down}, delve into, spell out, require, required, seeking, ask, asks, asked, asking, request,
  create, build, set up, return, come up, regulator, auditor, auditors, reconciling, drafting, updating, finishing,
  finalising, finalizing, reviewing, building, compiling, assembling, researching, sizing up, double checking,
  cross checking, verifying, validating, verify, validate, double check, cross check, reconcile, refresh, rerun, redo,
  dump, knock up, rustle up, crunch, tally up, work through, sketch, paste, quote, cite, chair, chairman, analyst,
  supervisor, intern, editor, journalist, paper, article, appendix, annex, footnote, workshop, call, newsletter

# Who the data is about. Harmless beside a value ("female customers"); never a thing to count or to group by.
party: >-
  customer, customers, client, clients, borrower, borrowers, owner, owners, holder, holders, cardholder, cardholders, people,
  account {holder|holders|owner|owners}, card {holder|holders}

by: >-
  by, per, {for|in|of|on|at|to|within|from|under|with|across} {each|every}, each, every,
  {for|} {each|every} combination of, according to, as a function of, depending on, x, crossed with,
  {split|broken down|broken out|break down|breakdown|grouped|segmented|distributed|spread|divided} {across|between|among|over|into},
  {one|a} {row|line|figure|number|total|bar} {per|for each}, at {each|every}, {one|a} {point|column} {per|for each},
  first by, cut by
across: across
all: all, all of, everything, everyone, everybody
which: which, what, any, list, name, identify
where: where
who: who
split: >-
  split, splits, divide, divides, decompose, decomposed, disaggregate, disaggregated, itemise, itemize, itemised,
  itemized, categorised, categorized, bucketed, allocated, apportioned, composition, cross tabulate, cross tabulation,
  breakdown, breakdowns, {break|breaks|broken|breaking} {down|out|up},
  break {it|that|this|them|these|those} {down|out|up}, break, distribution, distributed, spread, grouped, group,
  segmented, sliced, slice, divided, mix, cross tab, crosstab, matrix, vary, varies, differ, differs, rank, ranks,
  ranked, ranking, rankings, league table, sort
level: level, wise, basis
apart: >-
  separately, respectively, individually, side by side, one by one,
  {one|a} {row|line|figure|number|total} {each|apiece}, each of them, for each of them, each one,
  {each|} {shown|listed} separately, {line|lined} up, {each|} on {its|their} own {line|lines|row|rows}
together: >-
  together, taken together, combined, altogether, all together, jointly, collectively, in {total|all|aggregate|sum},
  all told, aggregate, aggregated, pooled, {one|single|one single|one overall} {total|figure|number|sum}, grand total,
  as a whole, as one, {add|adds|added|summed|rolled} up, {lumped|added|grouped|counted} together, merged, consolidated,
  between them, pooling, combining, adding {up|together}, {put|lumping|taking} them together, pool, blended, blend,
  combine, merge, lump, roll up
total: total, totals, overall, totalled, totaled, global, summed
and: and, &, +, plus, as well as, along with, alongside, together with, and also, and then, followed by
or: or, /, and or, nor
versus: >-
  vs, v, versus, against, {compared|comparing|comparison} {to|with|against}, relative to, next to, beside, than, as opposed to,
  {stack|stacks|stacked} up against
compare: compare, compares, compared, comparing, comparison, contrast, {stack|stacks} up
not: >-
  not, non, excluding, exclude, excludes, excl, ex, except, except for, excepting, with the exception of, without,
  other than, apart from, aside from, besides, outside, outside of, but not, all but, everything but, everywhere but,
  {everything|everywhere} except, neither, bar, barring, save for, net of, minus, omit, omitting, ignore, ignoring,
  {leave|leaving|take|taking|strip|stripping|filter|filtering} out, drop, dropping, remove, removing, skip, skipping,
  {do not|not} {count|counting|include|including}, if {we|you|i} {exclude|ignore|omit|drop|remove|leave out}, disregard,
  disregarding, {set|setting|leaving} aside, {everyone|everybody} {but|except|other than}, cut out, cutting out,
  everywhere other than
aside: >-
  excluded, aside, {left|stripped|filtered} out, ignored, disregarded, removed, omitted, excepted, taken out,
  not included, {set|put|left} aside, cut out
leave: leave, leaving, if {we|you|i} leave
only: >-
  only, just, purely, strictly, solely, exclusively, alone, specifically, {limit|limited|limiting|restrict|restricted|restricting|narrow|narrowed|narrowing|filter|filtered|filtering|confined} {to|on|for|it to|that to|this to|down to|it down to},
  {focus|focusing|zoom in} on
also: also, too, as well, add, adding, additionally, in addition, further, then by
instead: instead, what about, how about, same, same thing, same question

rank top: >-
  top, highest, greatest, leading, leads, lead, led, {rank|ranks|ranked|come|comes|came} {first|top}, peak, busiest,
  number one, most active, topped, dominate, dominates, dominant, foremost, heaviest, most important
rank largest: largest, biggest
rank most: most, most {popular|common|frequent|numerous|often|frequently}
rank bottom: bottom, lowest, quietest, {rank|ranks|ranked|come|comes|came} {last|bottom}, {bring|brings} up the rear, least active
rank smallest: smallest, thinnest, tiniest, lightest
rank fewest: fewest, least, rarest, least {popular|common|frequent|numerous|often|frequently}
rank best: best, best performing, strongest
rank worst: worst, worst performing, weakest
rank riskiest: riskiest, most risky
rank safest: safest, least risky
bound >: >-
  >, {more|greater|higher|larger|bigger|longer} than, above, exceed, exceeds, exceeded, exceeding, in excess of, north of, beyond,
  surpass, surpasses, surpassed, surpassing, topping, tops, upwards of, broke, crossed, crossing, passed, cleared, past the
bound >=: ">=, ≥, at least, {no|not} {less|fewer|lower} than, {greater|more} than or equal to, at or above, {a|} minimum of"
bound <: "<, {less|fewer|lower|smaller|shorter} than, below, under, beneath, south of, {fall|falls|fell|} short of, {fall|falls} {below|under}"
bound <=: "<=, ≤, at most, {no|not} {more|higher|greater} than, not exceeding, {less|fewer} than or equal to, at or below, {a|} maximum of"
bound =: "=, equal to, equals"
over: over
tail >=: or {more|above|higher|over|greater|longer}, and {above|over|up}
tail <=: or {less|fewer|below|lower|under|shorter}, and {below|under}
more: more, fewer, less, higher, lower, bigger, larger, smaller, greater, better, worse

aspect count: "how many, number, count, counts, counting, tally, no of, nb, num, nr, #"
aspect amount: how much, amount, amounts, amt, value, values, volume, volumes, sum, sums, money, funds, worth
aspect size: size, sizes, how {big|large}
aspect average: average, averages, avg, mean, on average, averaged, typical, typically
aspect rate: rate, rates, ratio, ratios, share, percentage, proportion, fraction, what percent, pct, how often, {more|less} {often|frequently|likely}

# Words that mean the same to any bank. A catalog's synonym that uses one of a family is found by all of them.
family loan: loan, loans
family lend: lend, lends, lent, lending, loaned, borrowed, borrow, borrows, borrowing, borrowings, {lend|lent|loaned} out
family disburse: >-
  disburse, disburses, disbursed, disbursement, disbursements, disbursal, disbursals, paid out, pay out, payouts, drawn,
  drawn down, drawdowns
family undisbursed: >-
  {|remains|remain|remaining|left} undisbursed, un disbursed, non disbursed, undrawn,
  not {yet|} {been|} {disbursed|drawn|paid out},
  {yet|still|left|remains|remaining|waiting} to {be disbursed|disburse|be drawn|be paid out},
  to {be disbursed|disburse|be paid out|pay out}, amount to {disburse|be disbursed}
family default: default, defaults, defaulted, defaulting
family outstanding: "{remain|remains|remaining|} outstanding, outstandings"
family owe: owe, owes, owed, owing, indebted, indebtedness
family deposit: deposit, deposits
family balance: balance, balances
family account: account, accounts, accts, acct
family card: card, cards
family open: open, opens, opened, opening, openings
family new: new, newly
family grant: >-
  grant, granted, granting, issue, issues, issued, issuing, issuance, originate, originated, origination, originations,
  made, extended, extend, booked, approved, signed, {sign|signed} off, written, wrote,
  {give|gave|given|hand|handed} out, gave, {took|taken} out by, took out, provided, write, {sign|signed} up
family world: world, worldwide, globally, globe
family usa: united states, united states of america, usa, u s, u s a, the us, america, american, nationwide, nationally, countrywide, the {whole|entire|} {country|nation}, national

number: {one: 1, two: 2, three: 3, four: 4, five: 5, six: 6, seven: 7, eight: 8, nine: 9, ten: 10, eleven: 11, twelve: 12, dozen: 12,
  thirteen: 13, fourteen: 14, fifteen: 15, sixteen: 16, seventeen: 17, eighteen: 18, nineteen: 19, twenty: 20, thirty: 30, forty: 40,
  fifty: 50, sixty: 60, seventy: 70, eighty: 80, ninety: 90, zero: 0}
ordinal: {first: 1, second: 2, third: 3, fourth: 4}
scale 100: hundred
scale 1000: k, thousand
scale 1000000: m, mm, mn, mio, mln, million, millions
scale 1000000000: bn, bln, billion, billions
scale 1000000000000: tn, trn, trillion, trillions
percent: "%, percent, per cent"
currency USD: $, usd, dollar, dollars, us dollars, us $
currency EUR: €, eur, euro, euros
currency CZK: czk, kc, koruna, korunas, koruny, crowns, czech {crowns|koruna|korunas}
currency GBP: £, gbp, pounds, sterling
currency CHF: chf, francs
currency JPY: ¥, jpy, yen

month 1: january, jan
month 2: february, feb
month 3: march, mar
month 4: april, apr
month 5: may
month 6: june, jun
month 7: july, jul
month 8: august, aug
month 9: september, sep, sept
month 10: october, oct
month 11: november, nov
month 12: december, dec
quarter 1: q1, 1q, opening quarter
quarter 2: q2, 2q
quarter 3: q3, 3q
quarter 4: q4, 4q, closing quarter
half 1: h1, 1h
half 2: h2, 2h, {latter|back} half
unit year: year, years, yr, yrs
unit half: half, halves, half {year|years}, semester, semesters
unit quarter: quarter, quarters, qtr
unit month: month, months, mo, mth, mths
grain year: >-
  yearly, annual, annually, per annum, year {by|after|to} year, over the years, from year to year,
  from one year to the next, {survey|snapshot} by {survey|snapshot}, at {each|every} survey {date|}, one year at a time,
  across the years
grain half: half yearly, semi {annual|annually}, semiannual, semiannually
grain quarter: >-
  quarterly, quarter {by|on|over|after|to} quarter, qoq, from one quarter to the next, one quarter at a time
grain month: monthly, month {by|on|over|after|to} month, from one month to the next, one month at a time
yearly: year {on|over} year, yoy
trend: >-
  trend, trends, trended, trending, over time, through time, across time, time series, timeline, history, historical, evolution, evolve, evolves,
  evolved, evolving, develop, develops, developed, development, progression, progressed, trajectory, path, pattern, series, track, trace
change: >-
  change, changes, changed, changing, move, moved, movement, difference, grow, grew, grown, rise, rose, risen, fall,
  fell, fallen, increase, increased, decrease, decreased, decline, declined, dropped, shrink, shrank, shrunk, shrinking,
  growing, rising, falling, increasing, decreasing, declining, improving, worsening, expanded, contracted,
  {go|went|gone|is|are|was|were} {up|down}, up or down, {pick|picked} up, improve, improved, worsen, worsened,
  {go|went|gone|is|are|was|were} up or down,
  {rise|rose|grow|grew|increase} or {fall|fell|shrink|shrank|decrease|decline}
last: last, final
latest: latest, most recent, latest available, last {available|complete|full|completed}, most recent {complete|full}, latest {complete|full}
trailing: past, trailing, rolling
previous: previous, prior, preceding
earlier: >-
  {the|a|one} year {before|earlier|ago|prior}, same {period|time|quarter|month|half} {last year|a year ago|a year earlier|the year before|of last year|the previous year}
ago: ago
then: that {year|half|quarter|month|period}
vintage: vintage, vintages, cohort, cohorts
closing: >-
  finish, finishes, left, {end|ends|ended} it on, final {figure|balance|count|number|level}, {last|final} reading,
  closed with
cumulative: cumulative, cumulatively, accumulated, lifetime total
this year: "{this|current} year, {this|current} {fiscal|financial} year"
this half: "{this|current} half"
this quarter: "{this|current} quarter"
this month: "{this|current} month"
todate year: ytd, year to date, so far this year, this year so far, since the {start|beginning} of {the|this} year
todate quarter: qtd, quarter to date
todate month: mtd, month to date
twelve: ttm, ltm
fiscal: fy, fiscal, fiscal year, financial year
calendar: calendar, calendar year, cy
since: since, ever since, {going|dating|reaching} back to, as far back as, starting, starting {from|in|with}, beginning {in|with}, as from
onward: >-
  onward, onwards, and {after|later|since|onwards|beyond|thereafter|ever since}, or {later|after},
  {to|until|till|through|up to} {the|} present {day|}, {to|until|till|through|up to} the end of the {data|series|records}
after: after, post, later than
before: before, prior to, pre, earlier than
until: until, till, up to, up until, up to and including, by {the|} end of
asof: as of, as at, as on
end: >-
  end, end of, close of, closing, period {ending|ended}, year end, yearend, {quarter|month|period} end,
  end of {the|} {year|period}, ending {figure|balance|value|number|level}, closing position
ending: ending, ended
middle: mid, mid year, midyear, middle of
start: start of, beginning of, outset of
now: >-
  now, right now, current, currently, at present, presently, at the moment, these days, nowadays, today,
  as things stand, as of {now|today}, {as of|as at|at|in} the {most recent|latest} {snapshot|survey|statement|date}
ever: >-
  ever, all time, of all time, to date, so far, up to now, until now, since inception, lifetime, from day one,
  {since|from} the {beginning|start|outset}, historically, {whole|entire|full} history, all years,
  since {it|we|the bank} {began|started}

future: >-
  will, forecast, forecasts, forecasted, forecasting, predict, predicts, predicted, prediction, predictions, projected, projection, projections,
  expect, expected, outlook, future, going forward, going to, next, upcoming, coming, tomorrow, likely, anticipate, anticipated, extrapolate, estimate, estimated
# Understood, and beyond what a query can say. Listed so that none is taken for a misspelling or a name.
beyond: >-
  median, growth, per capita, per head, maximum, minimum, max, min, percentile, variance, deviation, correlation, why,
  if, no, never, none, including, rest, other, others, net, gross, daily, weekly, day, days, week, weeks, yesterday,
  recent, recently, early, late, small, large, big, high, low, fastest, slowest, market share, national banks,
  instead of, rather than, when, in full, still open, {return|returns} on, {make|made} on, {take|took} in on,
  {get|got|give|gave|given} back, {we|the bank|our bank} {borrow|borrowed|owe|owes},
  new {customer|customers|client|clients|borrower|borrowers}, range of, out of {default|state}, {receive|received} on,
  {came|come} in from, {top|bottom} half of
# Terms that a banker means in one way. A value spelt the same is asked about, unless its dimension is named.
beyond term: npl, npe, roe, roa, nim, ltv, rwa, lcr, ecl
agree: yes, yes please, yep, yeah, ok, okay, sure, correct, right, that one, exactly
