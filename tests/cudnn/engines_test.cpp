// A graph that finalizes may still match no engine. cuDNN can tell without a device, from a description of one.
#include <string>

#include "cudnn/problems.hpp"

namespace {

using namespace problems;
using cudnn::descriptor;
using cudnn::note_bit;

// The description's format is not documented, and which engine comes first changes between versions.
const bool is_other_version = cudnnGetVersion() / 100 != 919;

constexpr cudnn::note_set tensor_cores = note_bit(CUDNN_NUMERICAL_NOTE_TENSOR_CORE);
constexpr cudnn::note_set keeps_nan = note_bit(CUDNN_NUMERICAL_NOTE_STRICT_NAN_PROP);

descriptor described_gpu(int version) {
  const std::string text = R"({"deviceVer": )" + std::to_string(version) + R"(, "maxSharedMemoryPerBlockOptin": )" +
                           (version == 800 ? "166912" : "232448") + R"(,
    "multiProcessorCount": 108, "warpSize": 32, "maxSharedMemoryPerBlock": 49152, "reservedSharedMemoryPerBlock": 1024,
    "maxRegistersPerSM": 65536, "maxCtasPerSM": 32, "maxThreadsPerBlock": 1024, "maxThreadsPerSM": 2048,
    "regsPerBlock": 65536, "totalGlobalMem": 42949672960, "smClockRateKHz": 1410000, "memClockRateKHz": 1215000,
    "l2CacheSize": 41943040, "maxBlockSize": [1024, 1024, 64], "maxGridSize": [2147483647, 65535, 65535],
    "pciDeviceId": 0, "isTccDriver": 0, "supportCoopLaunch": 1, "driverVer": 13000, "cudaDeviceId": 0,
    "deviceName": "imagined"})";
  descriptor made(CUDNN_BACKEND_DEVICEPROP_DESCRIPTOR);
  made.set(CUDNN_ATTR_DEVICEPROP_JSON_REPRESENTATION, CUDNN_TYPE_CHAR, static_cast<int>(text.size()), text.data());
  REQUIRE(made.finalize());
  return made;
}

cudnn::plan plan_for(const convolution_call& call, bool allows_tf32) {
  static const descriptor gpu = described_gpu(800);
  return {cudnn::graph_of(call), cudnn::rules_for(call, allows_tf32), {.properties = gpu.handle()}};
}

// The fused engines are compiled at run time, so without a driver the best answer is that only the driver is missing.
bool matches_an_engine(const attention_call& call, int version) {
  const descriptor gpu = described_gpu(version);
  cudnn::graph made = cudnn::graph_of(call);
  const cudnn::graph::part whole = made.finalize(nullptr);
  int64_t engines = 0, written = 0;
  REQUIRE(cudnnBackendGetAttribute(whole, CUDNN_ATTR_OPERATIONGRAPH_ENGINE_GLOBAL_COUNT, CUDNN_TYPE_INT64, 1, &written,
                                   &engines) == CUDNN_STATUS_SUCCESS);
  for (int64_t number = 0; number < engines; ++number) {
    descriptor engine(CUDNN_BACKEND_ENGINE_DESCRIPTOR), configuration(CUDNN_BACKEND_ENGINECFG_DESCRIPTOR);
    engine.set(CUDNN_ATTR_ENGINE_OPERATION_GRAPH, whole).set(CUDNN_ATTR_ENGINE_GLOBAL_INDEX, number);
    if (!engine.set(CUDNN_ATTR_ENGINE_DEVICEPROP, gpu.handle()).finalize()) continue;
    const cudnnStatus_t status =
        cudnnBackendFinalize(configuration.set(CUDNN_ATTR_ENGINECFG_ENGINE, engine.handle()).handle());
    if (status == CUDNN_STATUS_SUCCESS || status == CUDNN_STATUS_NOT_SUPPORTED_RUNTIME_PREREQUISITE_MISSING)
      return true;
  }
  return false;
}

}  // namespace

TEST_CASE("an engine's notes must promise the program's arithmetic") {
  const cudnn::engine_rules usual = cudnn::rules_for(layer(scalar::f32), false);
  CHECK((usual.allow_arithmetic(keeps_nan) && usual.allow_epilogue(keeps_nan) && !usual.allow_epilogue(0)));
  CHECK(!usual.allow_arithmetic(tensor_cores));
  CHECK(cudnn::rules_for(layer(scalar::f32), true).allow_arithmetic(tensor_cores));
  CHECK(cudnn::rules_for(layer(scalar::f16), false).allow_arithmetic(tensor_cores));
  for (const auto lossy : {CUDNN_NUMERICAL_NOTE_DOWN_CONVERT_INPUTS, CUDNN_NUMERICAL_NOTE_REDUCED_PRECISION_REDUCTION,
                           CUDNN_NUMERICAL_NOTE_FFT, CUDNN_NUMERICAL_NOTE_WINOGRAD})
    CHECK(!cudnn::engine_rules().allow_arithmetic(note_bit(lossy)));
}

TEST_CASE("a convolution gets a plan, on tensor cores only if TF32 was asked for" * doctest::skip(is_other_version)) {
  const scalar type = scalar::f32;
  convolution_call call{dense(type, {32, 1, 256, 28, 28}),
                        dense(type, {1, 256, 256, 3, 3}),
                        dense(type, {32, 1, 256, 28, 28}),
                        dense(type, {1, 256}),
                        {{.padding = 1}, {.padding = 1}}};
  for (const bool allows_tf32 : {false, true}) {
    cudnn::plan made = plan_for(call, allows_tf32);
    REQUIRE(made);
    CHECK(((made.notes() & tensor_cores) != 0) == allows_tf32);
    CHECK(made.pack({memory, memory, memory, memory}, memory));
  }
  call.rectifies = true;
  const cudnn::plan rectified = plan_for(call, true);
  CHECK(static_cast<bool>(rectified) == ((rectified.notes() & keeps_nan) != 0));
}

TEST_CASE("attention matches a fused engine on sm_80 and sm_90" * doctest::skip(is_other_version)) {
  for (const int version : {800, 900})
    for (const int64_t lookahead : {0, 299}) {
      attention_call call = lookahead == 0 ? heads(scalar::f16, 2) : heads(scalar::bf16);
      call.lookahead = lookahead;
      CHECK(matches_an_engine(call, version));
    }
}
