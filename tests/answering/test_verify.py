import json

SAME = [
    ("Refunds take 14 days.", "Refunds take two weeks."),
    ("The budget is $1.5 million.", "The budget is 1,500,000 dollars."),
    ("The office opens at 14:00.", "The office opens at 2 pm."),
    ("The audit is on 3 March 2027.", "The audit is on 2027-03-03."),
    ("The bonus is four percent.", "The bonus is 4%."),
    ("However, leave is 25 days [1].", "Leave is 25 days."),
    ("Ask Human Resources about leave.", "Questions about leave go to HR, so ask them."),
    ("Contractors cannot use the gym.", "Contractors are not allowed to use the gym."),
]
DIFFERENT = [
    ("Refunds take 30 days.", "Refunds take 14 days. Parking is free."),
    ("Refunds take 30 days.", "Refunds take 14 days. Invoices are due in 30 days."),
    ("Refunds take 14 weeks.", "Refunds take 14 days."),
    ("The cap is 140 dollars.", "The cap is 140 euros."),
    ("The audit is on 3 May 2027.", "The audit is on 2027-03-03."),
    ("The error is ERR_CONN_4013.", "The error is ERR_CONN_4012."),
    ("Leave is approved by Tom Weber.", "Leave is approved by Maria Keller."),
    ("Leave is approved by Tom.", "Leave is approved by Maria. Payroll is run by Tom."),
    ("Contractors may use the gym.", "Contractors may not use the gym."),
    ("Parking is not free.", "Parking is free."),
    ("The moon is made of cheese.", "Parking is free."),
]


def batch(*rows):
    return "\n".join(json.dumps(row) for row in rows)


def test_claims_are_told_apart_by_figures_names_and_negations(footnote):
    pairs = SAME + DIFFERENT
    claims = ({"id": n, "claim": each[0], "passages": [each[1]]} for n, each in enumerate(pairs))

    ran = footnote("verify", "--batch", "-", "--json", typed=batch(*claims))

    assert ran.status == 0
    assert [pairs[row["id"]] for row in ran.rows if row["supported"]] == SAME
    scores = [row["score"] for row in ran.rows]
    assert sum(scores[: len(SAME)]) / len(SAME) > 2 * sum(scores[len(SAME) :]) / len(DIFFERENT)


def test_a_bad_line_is_named_and_odd_ones_still_get_a_verdict(footnote):
    rows = batch(
        {"id": "no claim", "passages": []},
        {"id": "no list", "claim": "Parking is free.", "passages": "Parking is free."},
        {"id": "no passages", "claim": "Parking is free.", "passages": []},
        {"id": "odd", "claim": "\ud800 1e999 " + "9" * 400, "passages": ["", "|\n|-|\n```"]},
    )

    ran = footnote("verify", "--batch", "-", typed=rows)

    assert ran.status == 1
    assert "line 1: `claim` is required" in ran.err
    assert "line 2: `passages` should be a list" in ran.err
    assert [(row["id"], row["supported"]) for row in ran.rows] == [
        ("no passages", False),
        ("odd", False),
    ]
