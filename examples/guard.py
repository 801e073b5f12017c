"""Lets a chatbot's answer through only if its sources support it."""

from collections.abc import Callable

from awe_keras import Checker

Answerer = Callable[[str], str]

PAGES = {
    "refunds": "You can return an item within 30 days. Refunds take a week.",
    "shipping": "Shipping is free for orders over $50.",
}
REFUSAL = "I am not sure. Let me pass you to a colleague."


def guarded(answer: Answerer, pages: dict[str, str]) -> Answerer:
    checker = Checker.load()

    def answer_safely(question: str) -> str:
        draft = answer(question)
        report = checker.check(pages, draft, question=question)
        return draft if report else REFUSAL

    return answer_safely


def chatbot(question: str) -> str:
    """Stands in for your language model. It gets the second answer wrong."""
    if "return" in question:
        return "You can return an item within 30 days."
    return "Shipping is free for orders over $20."


if __name__ == "__main__":
    ask = guarded(chatbot, PAGES)
    for question in ("Can I return this?", "When is shipping free?"):
        print(question, ask(question))
