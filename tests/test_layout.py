import ast
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module.partition(".")[0]


def test_the_engine_imports_neither_slack_nor_the_terminal():
    imported = {name for path in (ROOT / "bot").rglob("*.py") for name in imported_by(path)}

    assert "lancedb" in imported
    assert not imported & {"handlers", "slack_bolt", "slack_sdk", "typer", "rich"}


def test_help_imports_no_model_library_and_no_store():
    command = [sys.executable, "-X", "importtime", "-m", "handlers.cli", "--help"]
    ran = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True)

    imported = {line.rpartition("|")[2].strip() for line in ran.stderr.splitlines()}
    assert "typer" in imported
    heavy = {"torch", "transformers", "sentence_transformers", "onnxruntime", "lancedb", "openai"}
    assert not imported & {*heavy, "numpy", "sqlalchemy"}


def test_onnx_runtime_keeps_no_telemetry(tmp_path):
    home = {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path)}
    command = [sys.executable, "-c", "import bot.models.onnx_runtime"]

    subprocess.run(command, cwd=ROOT, env=home, check=True)

    assert list(tmp_path.iterdir()) == []
