"""Runs PyTorch models as sdfgxx programs: `torch.compile(model, backend="sdfgxx")`."""

from sdfgxx_torch.backend import backend
from sdfgxx_torch.errors import CompileError, ExportError, FallbackWarning
from sdfgxx_torch.exporting.export import export

__all__ = ["CompileError", "ExportError", "FallbackWarning", "backend", "export"]
