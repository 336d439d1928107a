"""What a language model adds to a run: written answers, the baseline and the judge."""

from tests.fake_chat import OUT_OF_QUOTA

FLAGS = [{"by": "UANN", "at": "2026-01-05T10:00:00Z"}]


def respond(request):
    if request.body["model"] == "strict":
        return "RIGHT" if "25 days" in request.user.rpartition("Answer:")[2] else "Wrong."
    if "<passage>" not in request.user:
        return "Usually 20 days."
    return "Annual leave is 25 days [1]. Interns get 12 days [1]."


def test_written_answers_are_measured_against_no_retrieval_and_by_a_judge(team, footnote, chat):
    chat.respond = respond
    for name, status, answer in [
        ("corrected", "reviewed", "Annual leave is 9 days."),
        ("dismissed", "dismissed", "Annual leave is 25 days."),
        ("missed", "dismissed", "Annual leave is five weeks."),
    ]:
        path = team.write_leave(name, status=status, flags=FLAGS)
        path.write_text(f"{path.read_text()}answer: {answer}\n")

    run = footnote("eval", "--judge", "strict", "--json", OPENAI_BASE_URL=chat.url).row

    figures = {name: figure["value"] for name, figure in run["figures"].items()}
    assert (figures["answers/accuracy"], figures["sensitivity/no retrieval"]) == (1, 0)
    assert (figures["answers/faithfulness_unchecked"], figures["answers/faithfulness"]) == (0.5, 1)
    assert (figures["answers/judged_right"], run["models"]["judge"]) == (1, "strict")
    assert (round(run["judge_kappa"]["value"], 2), run["judge_kappa"]["n"]) == (0.4, 3)
    assert run["judge_kappa"]["low"] < 0 < 0.4 < run["judge_kappa"]["high"]


def test_a_failing_model_is_reported_and_the_run_goes_on(team, footnote, chat):
    chat.respond = lambda request: OUT_OF_QUOTA
    team.write_leave()

    ran = footnote("eval", "--json", OPENAI_BASE_URL=chat.url)

    assert ran.row["figures"]["final/recall@5"]["value"] == 1
    assert "The language model failed on 1 case" in ran.err


def test_a_judge_without_a_server_says_what_it_needs(team, footnote):
    ran = footnote("eval", "--judge", "any")

    assert (ran.status, "A judge needs a language model" in ran.err) == (1, True)
