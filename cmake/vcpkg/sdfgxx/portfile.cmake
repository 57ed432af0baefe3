# An overlay port of the checkout that holds it: vcpkg install sdfgxx --overlay-ports=cmake/vcpkg
get_filename_component(SOURCE_PATH "${CURRENT_PORT_DIR}/../../.." ABSOLUTE)
set(VCPKG_BUILD_TYPE release)

set(build "${CURRENT_BUILDTREES_DIR}/${TARGET_TRIPLET}")
file(REMOVE_RECURSE "${build}")
vcpkg_execute_required_process(
  COMMAND "${CMAKE_COMMAND}" -S "${SOURCE_PATH}" -B "${build}" -DSDFGXX_DEVELOP=OFF
  WORKING_DIRECTORY "${CURRENT_BUILDTREES_DIR}" LOGNAME configure)
vcpkg_execute_required_process(
  COMMAND "${CMAKE_COMMAND}" --install "${build}" --prefix "${CURRENT_PACKAGES_DIR}"
  WORKING_DIRECTORY "${CURRENT_BUILDTREES_DIR}" LOGNAME install)

file(RENAME "${CURRENT_PACKAGES_DIR}/share/sdfgxx/LICENSE" "${CURRENT_PACKAGES_DIR}/share/sdfgxx/copyright")
file(WRITE "${CURRENT_PACKAGES_DIR}/share/sdfgxx/usage"
  "find_package(sdfgxx CONFIG REQUIRED)\ntarget_link_libraries(app PRIVATE sdfgxx::sdfgxx)\n")
