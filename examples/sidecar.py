"""An HTTP service that checks answers for a chatbot in any language.

It needs `pip install fastapi uvicorn`. Start it with `python sidecar.py`, and
POST `{"source": ..., "answer": ..., "question": ...}` to /check.
"""

import asyncio
import sys
from typing import Any

import uvicorn
from fastapi import FastAPI, HTTPException
from pydantic import BaseModel

from awe_keras import Checker

app = FastAPI()
checker = Checker.load()


class Request(BaseModel):
    source: Any
    answer: str
    question: str | None = None


@app.post("/check")
async def check(request: Request) -> dict[str, Any]:
    try:
        # Checking uses the CPU, so it must not hold up the event loop.
        report = await asyncio.to_thread(
            checker.check,
            request.source,
            request.answer,
            question=request.question,
        )
    except ValueError as error:
        raise HTTPException(422, str(error)) from error
    return report.to_json()


if __name__ == "__main__":
    # It asks for no password, so only this machine may reach it.
    port = int(sys.argv[1]) if len(sys.argv) > 1 else 8000
    uvicorn.run(app, host="127.0.0.1", port=port)
