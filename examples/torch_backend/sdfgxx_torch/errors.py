"""What can go wrong."""


class CompileError(RuntimeError):
    """The C++ compiler is missing, or it failed."""


class ExportError(RuntimeError):
    """The model cannot run without PyTorch."""


class FallbackWarning(UserWarning):
    """An operator runs in PyTorch."""


class Unsupported(Exception):
    """A node has no translation, so PyTorch keeps it. Users never see this."""


def require(condition: object) -> None:
    if not condition:
        raise Unsupported
