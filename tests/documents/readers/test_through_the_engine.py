from bot.answering.answer import Question
from tests.documents.readers.samples import at, pdf, zipped
from tests.shelf import MEMBERS, add, found, put


async def test_a_batch_indexes_a_pdf_with_a_nul_and_names_a_truncated_one(engine, tmp_path):
    folder = tmp_path / "batch"
    folder.mkdir()
    (folder / "good.md").write_text("Parking is free.")
    (folder / "nul.pdf").write_bytes(pdf(at(72, 200, "Leave is\0 25 days.")))
    (folder / "truncated.pdf").write_bytes(pdf(at(72, 200, "Lunch is at noon."))[:300])

    errors = {receipt.source: receipt.error for receipt in await add(engine, folder)}

    assert "cut short" in errors.pop(str(folder / "truncated.pdf"))
    assert list(errors.values()) == [None, None]
    assert "Parking is free." in await found(engine, "parking")
    assert "Leave is 25 days." in await found(engine, "leave")


async def test_row_180_of_a_long_table_is_quoted_under_its_header(engine):
    rows = [f"Town{number},{100 + number},{20 + number % 17}" for number in range(1, 201)]
    rows[179] = "Ljubljana,145,52"
    await put(engine, "caps.csv", "\n".join(["City,Hotel,Meals", *rows]))

    question = Question("What is the cap on meals in Ljubljana?")
    answer = await engine.answerer.answer(question, MEMBERS)

    assert answer.passages[0].text.startswith("| City | Hotel | Meals |")
    assert "Meals: 52" in answer.text


async def test_only_the_terminal_gives_an_exports_private_channel_its_own_scope(engine, tmp_path):
    export = {
        "channels.json": [{"id": "C1", "name": "ops"}],
        "groups.json": [{"id": "G1", "name": "hr"}],
        "hr/2024-02-01.json": [{"ts": "1.0", "text": "The zebrafund closes."}],
        "ops/2024-02-01.json": [{"ts": "2.0", "text": "Parking is free."}],
    }
    (tmp_path / "export.zip").write_bytes(zipped(export))

    async def scopes(**who):
        receipts = await add(engine, tmp_path / "export.zip", **who)
        return {receipt.source.split("/")[-2]: receipt.document.scope for receipt in receipts}

    assert await scopes() == {"hr": "channel:G1", "ops": "workspace"}
    assert await scopes(owner="U1", scope="user:U1") == {"hr": "user:U1", "ops": "user:U1"}
