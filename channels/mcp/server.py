from fastapi import APIRouter

from services.kernel.context import Runtime


def mcp_router(runtime: Runtime) -> APIRouter:
    return APIRouter()
