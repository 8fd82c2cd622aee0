"""The library's errors as failures of the port."""

from pydantic_ai import exceptions

from shotcaller.adapters.llm.failures import complaint_in, failure_in_stream, failure_of_status, unreachable
from shotcaller.adapters.untrusted import fit_to_show
from shotcaller.ports.chat import ChatFailure


def complaint_of(error: exceptions.ModelAPIError) -> str:
    return complaint_in(error.body) or (error.body if isinstance(error.body, str) else "")


def failure_of(error: Exception, api_key: str) -> ChatFailure:
    failure = _plain_failure(error, api_key)
    # Gemini answers a wrong key with 400, and Anthropic an empty balance.
    if isinstance(error, exceptions.ModelAuthenticationError):
        return ChatFailure(str(failure), trouble="forbidden")
    if isinstance(error, exceptions.ModelQuotaExceededError):
        return ChatFailure(str(failure), trouble="quota")
    return failure


def _plain_failure(error: Exception, api_key: str) -> ChatFailure:
    match error:
        case exceptions.ModelAPIError(in_stream=True):
            kind = f"{getattr(error, 'status_code', '')} {error.provider_error_type}"
            said = {
                "message": complaint_of(error) or error.message,
                "code": error.provider_error_code,
                "type": kind,
            }
            return failure_in_stream({"error": said}, api_key)
        case exceptions.ModelHTTPError():
            return failure_of_status(error.status_code, complaint_of(error), api_key)
        case exceptions.ModelConnectionError():
            return unreachable(error, timed_out=isinstance(error, exceptions.ModelTimeoutError))
        case exceptions.UserError():
            return ChatFailure(f"{fit_to_show(f'The model cannot be called: {error}', api_key)}.")
    return ChatFailure(f"The model's answer could not be read in its protocol ({type(error).__name__}).")
