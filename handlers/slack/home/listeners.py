"""Opening App Home, and its buttons."""

from slack_bolt.async_app import AsyncAck, AsyncApp

from handlers.slack.api import Payload
from handlers.slack.home.agent_view import suggest_prompts
from handlers.slack.home.managing import Refresh, Remove
from handlers.slack.home.showing import ShowHome
from handlers.slack.home.view import ADD, NEXT, PREVIOUS, REFRESH, REMOVE
from handlers.slack.listeners.documents import offer_add_form
from handlers.slack.listeners.interactions import Gesture
from handlers.slack.workspace import Workspace


def register_home(app: AsyncApp, workspace: Workspace) -> None:
    @app.event("app_home_opened")
    async def take_opening(event: Payload, body: Payload) -> None:
        if event.get("tab") == "home":
            await workspace.jobs.accept(ShowHome(), key=body["event_id"], sender=event["user"])
        elif workspace.identity.agent_view:
            await workspace.promptly(suggest_prompts(workspace, event["user"], event["channel"]))

    @app.action(ADD)
    async def take_add_click(ack: AsyncAck, body: Payload) -> None:
        await workspace.promptly(offer_add_form(workspace, Gesture.of(body)))
        await ack()

    @app.action(PREVIOUS)
    @app.action(NEXT)
    async def take_page_turn(ack: AsyncAck, body: Payload) -> None:
        click = Gesture.of(body)
        request = ShowHome(_page(click.value))
        await workspace.jobs.accept(request, key=click.trigger_id, sender=click.user)
        await ack()

    @app.action(REFRESH)
    @app.action(REMOVE)
    async def take_document_click(ack: AsyncAck, body: Payload, action: Payload) -> None:
        click, kind = Gesture.of(body), Refresh if action["action_id"] == REFRESH else Remove
        request = kind(click.value, _page(body["view"]["private_metadata"]))
        await workspace.jobs.accept(request, key=click.trigger_id, sender=click.user)
        await ack()


def _page(text: str) -> int:
    return int(text) if text.isdecimal() else 1
