"""Libraries on disk, by the content of their sources. Processes may race for them."""

import fcntl
import hashlib
import os
from collections.abc import Callable
from pathlib import Path

from sdfgxx_torch.running.compiler import Source, compiler_for


def cache_folder() -> Path:
    home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return Path(os.environ.get("SDFGXX_CACHE") or home / "sdfgxx").absolute()


def _digest(path: Path) -> bytes:
    return hashlib.sha256(path.read_bytes()).hexdigest().encode()


class Entry:
    def __init__(self, source: Source) -> None:
        self.source, self._compiler = source, compiler_for(source)
        self.key = self._compiler.key(source.text)
        self._folder = cache_folder() / self.key
        self.library = self._folder / "program.so"

    def is_whole(self) -> bool:
        """Loading half a library would end the process."""
        try:
            return (self._folder / "sha256").read_bytes() == _digest(self.library)
        except FileNotFoundError:
            return False

    def build(self) -> None:
        self._fill(lambda made: self._compiler.compile(self._folder / "program.cpp", made))

    def adopt(self, library: bytes) -> None:
        self._fill(lambda made: made.write_bytes(library))

    def _fill(self, make: Callable[[Path], object]) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        with open(self._folder / "lock", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)  # It goes with the process, however that ends.
            if self.is_whole():
                return
            (self._folder / "program.cpp").write_text(self.source.text)
            # The compiler of a killed process may still be writing its own file.
            made = self._folder / f"program.{os.getpid()}.partial"
            make(made)
            (self._folder / "sha256").write_bytes(_digest(made))
            made.replace(self.library)
