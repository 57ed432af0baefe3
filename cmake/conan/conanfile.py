"""The Conan 2 recipe: conan create cmake/conan -s compiler.cppstd=20"""

import re
from pathlib import Path

from conan import ConanFile
from conan.tools.build import check_min_cppstd
from conan.tools.cmake import CMake, CMakeToolchain, cmake_layout
from conan.tools.files import copy


class Sdfgxx(ConanFile):  # type: ignore[misc]
    name = "sdfgxx"
    description = "Dataflow programs, optimised at compile time"
    license = "BSD-3-Clause"
    package_type = "header-library"
    settings = "os", "arch", "compiler", "build_type"
    implements = ["auto_header_only"]

    def checkout(self) -> Path:
        return Path(self.recipe_folder).parents[1]

    def set_version(self) -> None:
        project = (self.checkout() / "CMakeLists.txt").read_text()
        self.version = re.findall(r"project\(sdfgxx VERSION (\S+)", project)[0]

    def export_sources(self) -> None:
        for pattern in ("CMakeLists.txt", "LICENSE", "include/*", "cmake/package/*"):
            copy(self, pattern, self.checkout(), self.export_sources_folder)

    def validate(self) -> None:
        check_min_cppstd(self, 20)

    def layout(self) -> None:
        cmake_layout(self)

    def generate(self) -> None:
        CMakeToolchain(self).generate()

    def build(self) -> None:
        CMake(self).configure({"SDFGXX_DEVELOP": "OFF"})

    def package(self) -> None:
        CMake(self).install()
        copy(
            self, "LICENSE", self.source_folder, Path(self.package_folder) / "licenses"
        )

    def package_info(self) -> None:
        self.cpp_info.bindirs = self.cpp_info.libdirs = []
        # Its own config knows the compilers' flags and the components, which a generated one would not.
        self.cpp_info.set_property("cmake_find_mode", "none")
        self.cpp_info.builddirs = ["share/sdfgxx"]
