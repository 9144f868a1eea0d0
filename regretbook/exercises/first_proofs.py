"""`exercises.first_proofs` marks the exercises of "Your first proofs"."""

from .proofs import Task, proof, proof_marker


@proof_marker
def one_line() -> Task:
    """Mark a line of algebra."""
    return proof("""
let p real
show p (1 - p) <= 1/4
""")


@proof_marker
def a_reason() -> Task:
    """Mark a line that cites a fact."""
    return proof("""
let mu, mu_hat, b real
fact accurate: |mu_hat - mu| <= b
show mu <= mu_hat + b
""")


@proof_marker
def a_chain() -> Task:
    """Mark a chain of two steps."""
    return proof("""
let U, mu, mu_hat, b real
fact index: U = mu_hat + b
fact accurate: |mu_hat - mu| <= b
show U <= mu + 2b
""")


@proof_marker
def a_sketch() -> Task:
    """Mark a chain whose facts hold for every arm."""
    return proof("""
let a, i, j integer
let mu, U, b table
fact optimistic: mu(a) <= U(a)   for all a
fact narrow: U(a) <= mu(a) + 2 b(a)   for all a
fact largest: U(a) <= U(i)   for all a
show mu(j) <= mu(i) + 2 b(i)
""", facts_per_line=1)  # fmt: skip


@proof_marker
def a_refusal() -> Task:
    """Mark a chain that had a false line."""
    return proof("""
let n, m, L, b positive
fact radius: b = sqrt(L/n)
fact many: n >= 4m
show b <= sqrt(L/m)/2
""", starter="""
b = sqrt(L/n)         by radius
  = sqrt(L/(4m))      by many
  = sqrt(L/m)/2
""")  # fmt: skip


@proof_marker
def a_sum() -> Task:
    """Mark a bound on a sum."""
    return proof("""
let t integer
let T positive integer
let B, c real
let r, b table
fact each: r(t) <= 2 b(t) + c   for all t
fact total: sum(b(t) for t in 1..T) <= B
show sum(r(t) for t in 1..T) <= 2B + c T
""")


@proof_marker
def a_probability() -> Task:
    """Mark Markov's inequality for a square."""
    return proof("""
let c, v positive
let X random
fact variance: E(X^2) <= v
show Pr(|X| >= c) <= v/c^2
""")


@proof_marker
def a_value() -> Task:
    """Mark a step that chooses a value in a fact."""
    return proof("""
let R real
let x, C, T positive
fact split: R <= C/x + T x   for all x
show R <= 2 sqrt(C T)
""")


@proof_marker
def two_cases() -> Task:
    """Mark a proof by cases."""
    return proof("""
let a, i integer
let n nonnegative integer table
let b table
fact pulled: b(a) = 1/sqrt(n(a))   for all a with n(a) >= 1
fact unpulled: b(a) = 1   for all a with n(a) = 0
show b(i) <= 1
""")


@proof_marker
def a_claim() -> Task:
    """Mark a proof with a claim of its own."""
    return proof("""
let Delta, b, n, L positive
fact pulled: Delta <= 2b
fact bonus: b = sqrt(L/n)
show n <= 4L/Delta^2
""")


@proof_marker
def an_average() -> Task:
    """Mark a step under an average."""
    return proof("""
let h, s, y integer
let c real
let V[h](s), r[h](s) table
let P[h](s) average over y
fact bellman: V(h,s) = r(h,s) + P(V(h+1,y), h,s)   for all s
fact reward: r(h,s) <= 1   for all s
fact later: V(h+1,s) <= c   for all s
show V(h,s) <= 1 + c
""")


@proof_marker
def an_induction() -> Task:
    """Mark a backward induction."""
    return proof("""
let h, s, y, H integer
let V[h](s), r[h](s) table
let P[h](s) average over y
fact last: V(H+1,s) = 0   for all s
fact bellman: V(h,s) = r(h,s) + P(V(h+1,y), h,s)   for all h, s with h <= H
fact reward: r(h,s) <= 1   for all h, s
given h <= H + 1
show V(h,s) <= H + 1 - h
""")
