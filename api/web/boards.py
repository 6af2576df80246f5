"""What job boards call: the feeds, and the two addresses that take their applications."""

import hashlib
from collections.abc import Callable

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse
from pydantic_core import to_json
from starlette.concurrency import run_in_threadpool

from api.callers import network_of, runtime_of
from api.web import feeds
from services.boards.dto import APPLICATIONS, FEEDS, INDEED_APPLY, Feed
from services.boards.service import (
    admit_request,
    as_a_board,
    board_secret,
    feed_for,
    indeed_questions,
    indeed_secret,
    receive_from_board,
    receive_from_indeed,
)
from services.kernel.errors import NotFound

router = APIRouter()
_READ = ["GET", "HEAD"]


@router.api_route(f"{FEEDS}/indeed.xml", methods=_READ, include_in_schema=False)
def indeed_feed(request: Request) -> Response:
    return _feed(request, "indeed", feeds.indeed_xml, "application/xml")


@router.api_route(f"{FEEDS}/linkedin.xml", methods=_READ, include_in_schema=False)
def linkedin_feed(request: Request) -> Response:
    return _feed(request, "linkedin", feeds.linkedin_xml, "application/xml")


@router.api_route(f"{FEEDS}/jobs.rss", methods=_READ, include_in_schema=False)
def rss_feed(request: Request, board: str | None = None) -> Response:
    return _feed(request, board, feeds.rss, "application/rss+xml")


@router.api_route(f"{FEEDS}/jobs.json", methods=_READ, include_in_schema=False)
def json_feed(request: Request, board: str | None = None) -> Response:
    return _feed(request, board, lambda feed: to_json(feeds.as_json(feed)), "application/json")


@router.get(f"{FEEDS}/indeed/{{key}}.json")
def screener_questions(request: Request, key: str) -> Response:
    with as_a_board(runtime_of(request)).transaction("board.feed") as ctx:
        questions = indeed_questions(ctx, key)
    if questions is None:
        raise NotFound("There is no such advert on Indeed.")
    return _cacheable(request, to_json(feeds.screener_questions(questions)), "application/json")


@router.post(INDEED_APPLY)
async def indeed_apply(request: Request) -> Response:
    signature = request.headers.get("x-indeed-signature", "")
    secret = indeed_secret(signature)
    await run_in_threadpool(receive_from_indeed, runtime_of(request), signature, secret, await _body(request))
    return JSONResponse({"status": "received"})


@router.post(APPLICATIONS)
async def application(request: Request, board: str = "") -> Response:
    secret = board_secret(board, request.headers)
    body = await _body(request)
    is_new = await run_in_threadpool(receive_from_board, runtime_of(request), board, request.headers, secret, body)
    return JSONResponse({"status": "received" if is_new else "already_received"}, 202 if is_new else 200)


async def _body(request: Request) -> bytes:
    await run_in_threadpool(admit_request, runtime_of(request), network_of(request))
    return await request.body()


def _feed(request: Request, board: str | None, draw: Callable[[Feed], bytes], media_type: str) -> Response:
    with as_a_board(runtime_of(request)).transaction("board.feed") as ctx:
        feed = feed_for(ctx, board)
    return _cacheable(request, draw(feed), media_type)


def _cacheable(request: Request, content: bytes, media_type: str) -> Response:
    tag = f'"{hashlib.sha256(content).hexdigest()[:32]}"'
    headers = {"ETag": tag, "Cache-Control": "public, max-age=60", "Access-Control-Allow-Origin": "*"}
    if tag in request.headers.get("if-none-match", ""):
        return Response(status_code=304, headers=headers)
    return Response(content, headers=headers, media_type=f"{media_type}; charset=utf-8")
