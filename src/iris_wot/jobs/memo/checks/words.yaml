# All that a memo's prose may say, beside numbers and the names in the deal and the policy. A sentence with any other
# word cannot be verified, so there is no way to hedge, deny or excuse a breach. Each key is a letter that the forms in
# *_forms.py use, then what the phrase means there. Phrases are parted by `|`.

# They add nothing.
"-": >-
  the|a|an|of|for|to|its|their|that|which|this|(|)|deal|transaction|policy|credit policy|credit memo|memo|ratio|total
  |we|recommendation|verdict|recommended verdict|stake|effective stake|kyc status|kyc check|status|holdings in|there|rule
  |before drawdown|currently|also|therefore|so|looked through|look-through|borrower|combined
  |'s|’s
",": ",|;|and|but|while|whereas"
e: ":|is|are|at|stands at|comes to|comes in at|amounts to|equals|remains"
w: has|have|with|leaves|leaving
g: against|versus|vs|compared with|compared to
y: by
o: kyc|ownership|owners|beneficial owners|conditions|remedies|summary|analysis|method|red flags

T: limit|threshold|covenant|requirement
T at_least: minimum|floor|required minimum|requires at least|must be at least
T at_most: maximum|ceiling|cap|allows at most|must be at most
S: severe level|severe threshold|severe limit
C >: above|over|exceeds|exceed|exceeding|more than|higher than|greater than
C <: below|under|less than|lower than|falls short of|short of
C >=: at least|no less than|not below|at or above
C <=: at most|no more than|not above|does not exceed|at or below
H: headroom
G: shortfall|excess

P pass: >-
  pass|passes|passed|meets|meet|met|within|complies with|comply with|complies|compliant|satisfies|satisfied|in policy
  |does not breach|not breached|not in breach
P breach: >-
  breach|breaches|breached|breaching|in breach|fails|fail|does not meet|do not meet|does not pass|not met|outside
  |not within|violates
P severe: severe|severe breach|severe breaches|severely breaches|severely breached|in severe breach
P not_severe: not severe|not a severe breach
P cannot_assess: cannot be assessed|cannot assess|could not be assessed
P not_meaningful: not meaningful
P not_applicable: not applicable|does not apply
Q: rules|ratios|tests|policy rules
A: all|every|each

V approve: approve|approved|approval|approving|unconditional approval|approve without conditions
V approve_with_conditions: >-
  approve with conditions|approved with conditions|approval with conditions|approving with conditions
  |conditional approval|approve_with_conditions|approve the deal with conditions|approving the deal with conditions
V decline: decline|declined|declining|reject|rejected|rejection
E: recommend|recommends|recommended
X: >-
  blocks unconditional approval|block unconditional approval|rules out unconditional approval
  |prevents unconditional approval

I ebitda: ebitda
I cash_flow: cash flow|cashflow|cash flow available for debt service
I facility: facility|facility amount|loan|new debt
I existing_debt: existing debt
I debt: debt|all debt
I interest: interest|annual interest
I principal: principal|annual principal
I debt_service: debt service|annual debt service
I collateral_value: collateral|collateral value
I purchase_price: purchase price|price
I equity: equity
i: missing
p: provide the figure for
j: assess
q: seeks|requests|asks for|applies for
a: acquire|buy|acquisition|finance the acquisition
U -: less|lower|smaller
U +: more|higher|additional|extra
u -: reduce|reducing|cut|cutting
u +: increase|increasing|raise|raising
c: cure|cures|would cure|remedy|fixes|would fix
n: needs|requires
W: no change to one amount cures
D: downside|downside case|in the downside|in the downside case|under stress

h: holds|effectively holds|owns|indirectly holds|indirectly owns
h direct: directly holds|directly owns|holds directly
m: controls
k yes: beneficial owner|ubo
k no: not a beneficial owner
K verified: verified
K unverified: not verified|unverified|not yet verified
K pending: pending
K expired: expired
K not given: not given
b: behind|through|held through|via
t: cannot be traced|cannot be traced to people|cannot be traced to any person|untraced
r: in a circle of holdings|in a cycle
s: add up to|sum to
z: has no declared owners|declares no owners
v: verify|resolve the ownership of
F: kyc finding|kyc findings|kyc red flag|kyc red flags
L: kyc is clear
M: every beneficial owner is verified|all beneficial owners are verified

N 0: no|none|zero
N 1: one
N 2: two
N 3: three
N 4: four
N 5: five
N 6: six
