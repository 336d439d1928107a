"""A small team's notes, with questions that they do and don't answer. A model wrote both.

The public data sets are large and wordy. Teams start with a few lines, so declining is fitted
and measured on these too.
"""

from typing import Any

# Each note, the questions that it answers, and the questions near it that no note answers.
NOTES: dict[str, tuple[str, list[str], list[str]]] = {
    "door": (
        "Door code is 4417",
        ["What is the door code?", "how do I get in the front door", "door code?"],
        ["What is the alarm code?", "Who has a spare key?"],
    ),
    "leave": (
        "# Leave policy\n\nEmployees get 25 days of paid annual leave each year. "
        "Up to five unused days carry over to March.",
        ["How many days of leave do I get?", "How much vacation do we have?",
         "Can I keep holiday that I didn't use?", "what's our leave allowance"],
        ["Does the company offer dental cover?", "Do employees get a pension?",
         "What is the dress code policy?", "What's our dental cover?"],
    ),
    "notice": (
        "# Handbook\n\nThe notice period is 11 weeks.",
        ["What is the notice period?", "How long before quitting do I have to give notice?"],
        ["How long is the probation period?", "When is payday?"],
    ),
    "parking": (
        "# Parking\n\nParking at the office garage is free for staff.",
        ["Do I have to pay for parking?", "Where can I leave my car?", "Tell me about parking"],
        ["Is there a gym at the office?", "Is lunch free for staff?"],
    ),
    "wifi": (
        "guest wifi: Harbour-Guest, password tulip-garden-9",
        ["What's the wifi password?", "How do visitors get on the wifi?"],
        ["How do I reset my email password?", "Which printer should I use?"],
    ),
    "expenses": (
        "# Expenses\n\nSubmit receipts in Ledgerly within 30 days. Your manager approves "
        "anything over 200 euros. Alcohol is not reimbursed.",
        ["Who approves a big expense?", "What's the deadline for handing in receipts?",
         "Can I expense beer?", "How do I get reimbursed?"],
        ["What is the mileage rate?", "Who approves a new hire?"],
    ),
    "travel": (
        "# Travel\n\n| City | Hotel | Meals |\n|-|-|-|\n| Berlin | 140 | 45 |\n"
        "| Paris | 190 | 55 |\n| Oslo | 210 | 70 |",
        ["Hotel cap in Berlin?", "How much can I spend on meals in Oslo?"],
        ["May I fly business class?", "Do I need a visa for India?"],
    ),
    "deploy": (
        "# Deploying\n\nTo release:\n\n1. Merge to main.\n2. Run `make ship`.\n"
        "3. Watch the dashboard for ten minutes.\n\nNever deploy on a Friday.",
        ["How do I deploy?", "Can I ship on Friday?", "what are the release steps"],
        ["How do I rotate the database credentials?", "Which linter do we use?"],
    ),
    "error": (
        "ERR_CONN_4012 means that the proxy closed the connection. Restart the agent.",
        ["What does ERR_CONN_4012 mean?", "I'm getting ERR_CONN_4012, what should I do?"],
        ["What does ERR_DISK_7 mean?", "How do I install Docker?"],
    ),
    "standup": (
        "Standup moved to 9:45 in the Fjord room",
        ["When is standup?", "Where do we meet for standup?"],
        ["When is the retro?", "How do I book a desk?"],
    ),
    "refunds": (
        "# Refunds\n\nRefunds take 14 days.",
        ["How long do refunds take?", "When will a customer get their money back?"],
        ["How long does shipping take?", "What is the warranty?"],
    ),
    "oncall": (
        "# On-call\n\nPriya Nair owns the pager rota. A shift lasts one week and pays 300 euros.",
        ["Who runs the on-call schedule?", "Is on-call paid?", "How long is a shift?"],
        ["Who owns the billing service?", "What is the overtime rate?"],
    ),
    "bonus": (
        "The spring bonus is 4%.",
        ["How big is the spring bonus?", "Is there a bonus?"],
        ["How big is the sales team?", "When are salaries reviewed?"],
    ),
    "remote": (
        "# Remote work\n\nYou may work from home three days a week. Working from abroad needs "
        "approval from HR.",
        ["Can I WFH?", "How often do I have to come to the office?", "May I work from Spain?"],
        ["How long is parental leave?", "What is the capital of Australia?"],
    ),
    "laptop": (
        "Laptops are replaced every three years. If yours is lost or stolen, tell "
        "security@example.com at once.",
        ["When do I get a new computer?", "My laptop was stolen, who do I contact?"],
        ["Do I get a company phone?", "Write me a poem about cats"],
    ),
    "zebrafund": (
        "Project zebrafund has a budget of 90,000 dollars and starts in May.",
        ["What is zebrafund?", "What's the zebrafund budget?", "zebrafund"],
        ["What is the marketing budget?", "What is project kestrel?"],
    ),
}  # fmt: skip

# Asked after a note's first question: those that the note answers, and those that it doesn't.
FOLLOW_UPS: dict[str, tuple[list[str], list[str]]] = {
    "leave": (["and unused ones?", "is that paid?", "do they carry over?"], ["and sick pay?"]),
    "parking": (["where is that?", "even for staff?"], ["what about bike racks?"]),
    "wifi": (["and the network name?"], ["and the VPN?"]),
    "expenses": (["and the deadline?", "what about alcohol?", "over how much?"], ["and taxis?"]),
    "travel": (["and meals?", "what about Paris?", "and in Oslo"], ["and in Lima?", "and trains?"]),
    "deploy": (["even on Fridays?", "how long do I watch it?"], ["how do I roll back?"]),
    "error": (["how do I fix it?", "what should I restart?"], ["who wrote the proxy's licence?"]),
    "standup": (["where?", "which room is it in?"], ["and the all-hands?"]),
    "oncall": (["what does it pay?", "how long does one last?"], ["is there a taxi allowance?"]),
    "remote": (["and from abroad?", "who approves that?"], ["do I get a chair?"]),
    "laptop": (["what if I lose it?"], ["and monitors?"]),
    "zebrafund": (["when does it start?", "and its budget?"], ["who is the customer?"]),
}


def corpus() -> list[dict[str, Any]]:
    return [{"id": name, "title": "", "text": note} for name, (note, _, _) in NOTES.items()]


def rows() -> list[dict[str, Any]]:
    """In the public sets' format. Some first questions are asked again as a change of subject."""
    found = []
    for name, (note, answered, unanswered) in NOTES.items():
        followed, unfollowed = FOLLOW_UPS.get(name, ([], []))
        said = note.split("\n\n")[:2][-1].split(". ")[0]
        for history, answerable, unanswerable in (
            ([], answered, unanswered),
            (
                [{"question": answered[0], "answer": said}],
                followed + answered[1:2],
                unfollowed + unanswered,
            ),
        ):
            found += [
                {
                    "question": each,
                    "history": history,
                    "answerable": each in answerable,
                    "evidence": [],
                }
                for each in answerable + unanswerable
            ]
    return found
