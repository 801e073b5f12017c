"""A LangChain chain that blocks an unsupported answer, and asks again.

It needs `pip install langchain-core`.
"""

from typing import Any

from langchain_core.documents import Document
from langchain_core.language_models import BaseChatModel, FakeListChatModel
from langchain_core.messages import AIMessage, HumanMessage
from langchain_core.prompts import ChatPromptTemplate
from langchain_core.runnables import Runnable, RunnableLambda

from awe_keras import Checker

REFUSAL = "I am not sure. Let me pass you to a colleague."
PROMPT = ChatPromptTemplate(
    [
        ("system", "Answer only from these pages:\n\n{pages}"),
        ("human", "{question}"),
        ("placeholder", "{corrections}"),
    ]
)


def guarded_chain(model: BaseChatModel, attempts: int = 3) -> Runnable:
    """Goes from `{"documents": ..., "question": ...}` to a checked answer."""
    checker = Checker.load()

    def answer(inputs: dict[str, Any]) -> str:
        documents, question = inputs["documents"], inputs["question"]
        pages = "\n\n".join(each.page_content for each in documents)
        corrections: list[AIMessage | HumanMessage] = []
        for _ in range(attempts):
            draft = (PROMPT | model).invoke(
                {
                    "pages": pages,
                    "question": question,
                    "corrections": corrections,
                }
            )
            report = checker.check(documents, draft, question=question)
            if report:
                return draft.text
            faults = [
                f"{v.claim} ({v.reason.explanation})" for v in report if not v
            ]
            corrections += [
                draft,
                HumanMessage(f"Correct this: {' '.join(faults)}"),
            ]
        return REFUSAL

    return RunnableLambda(answer)


if __name__ == "__main__":
    # Stands in for your language model. Its first answer is wrong.
    drafts = [f"Shipping is free for orders over ${n}." for n in (20, 50)]
    chain = guarded_chain(FakeListChatModel(responses=drafts))
    documents = [Document("Shipping is free for orders over $50.")]
    print(
        chain.invoke({"documents": documents, "question": "Is shipping free?"})
    )
