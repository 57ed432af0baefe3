// Runs a plan that was made at run time, an instruction at a time, so that thousands of programs need no compiler.
#pragma once

#include <bit>
#include <sdfgxx/simt.hpp>
#include <vector>

namespace plans {

using namespace sdfgxx::detail;

struct program {
  sdfg g;
  plan code;
};

// The slots of a routine, and the portable instructions. A slot holds an integer, a pointer or the bits of a double.
class reader {
 public:
  reader(const program& both, int position) : g(both.g), p(both.code), own_(p.routines[position]) {
    for (int bank = 0; bank < bank_count; ++bank) first_[bank + 1] = first_[bank] + own_.slots[bank];
    slots_.resize(std::size_t(first_[bank_count]));
  }
  reader(const reader&) = delete;
  reader& operator=(const reader&) = delete;
  virtual ~reader() = default;

  void run() { run(own_.first, own_.count); }

 protected:
  virtual void execute_other(const instruction& i) = 0;

  int64_t& at(slot s) { return slots_[std::size_t(first_[bank_of(s)]) + std::size_t(position_of(s))]; }
  void* cell(scalar type, slot base, slot offset) {
    return cell_address(std::bit_cast<void*>(at(base)), at(offset), bytes_of(type));
  }

  static number unpacked(int64_t bits) { return {bits, std::bit_cast<double>(bits), 0}; }
  static int64_t packed(scalar type, number x) { return is_integer(type) ? x.integer : std::bit_cast<int64_t>(x.real); }

  void run(int first, int count) {
    for (int position = first; position < first + count; ++position) execute(p.instructions[position]);
  }

  void repeat(const instruction& i, int64_t step) {
    for (int64_t turn = at(i.a), end = at(i.b); turn < end; turn += step) {
      at(i.to) = turn;
      run(i.first, i.count);
      if (at(i.c) != 0) break;
    }
  }

  const sdfg& g;
  const plan& p;

 private:
  int64_t compute(const instruction& i) {
    if (i.operation == op::address) return wrapping_add(wrapping_multiply(at(i.a), at(i.b)), at(i.c));
    const node formula{.kind = i.operation, .type = i.type, .immediate = i.immediate};
    return packed(i.type,
                  result_of(formula, type_held_in(i.a), unpacked(at(i.a)), unpacked(at(i.b)), unpacked(at(i.c))));
  }

  void call_tasklet(const instruction& i) {
    std::vector<number> numbers;
    const slot* const operands = p.operands.begin() + i.first;
    for (int n = 0; n < i.count; ++n) numbers.push_back(unpacked(at(operands[n])));
    g.foreign[int(i.immediate)].tasklet(numbers.data(), numbers.data() + i.entry);
    for (int n = i.entry; n < i.count; ++n)
      at(operands[n]) = packed(type_held_in(operands[n]), numbers[std::size_t(n)]);
  }

  void execute(const instruction& i) {
    // clang-format off
    switch (i.kind) {
      case code::constant: at(i.to) = i.immediate; break;
      case code::compute: at(i.to) = compute(i); break;
      case code::assign: at(i.to) = at(i.a); break;
      case code::tasklet: call_tasklet(i); break;
      case code::when: if (at(i.a) == i.immediate) run(i.first, i.count); break;
      case code::loop: repeat(i, 1); break;
      default: execute_other(i);
    }
    // clang-format on
  }

  routine own_;
  int first_[bank_count + 1]{};
  std::vector<int64_t> slots_;
};

class host_reader : public reader {
 public:
  host_reader(const program& both, const gpu_call& call) : reader(both, both.code.host), call_(call) {}

 private:
  void execute_other(const instruction& i) override {
    array_state& entry = call_.arrays[i.entry];
    // clang-format off
    switch (i.kind) {
      case code::load: at(i.to) = packed(i.type, load_number(i.type, cell(i.type, i.a, i.b))); break;
      case code::store: store_number(i.type, cell(i.type, i.a, i.b), unpacked(at(i.c))); break;
      case code::get: at(i.to) = packed(i.type, load_number(i.type, entry.own_cell)); break;
      case code::put: store_number(i.type, entry.own_cell, unpacked(entry.extent[0] = at(i.a))); break;
      case code::base: at(i.to) = std::bit_cast<int64_t>(entry.data); break;
      case code::stride: at(i.to) = entry.stride[i.immediate]; break;
      case code::extent: at(i.to) = i.immediate < 0 ? int64_t(entry.bound) : entry.extent[i.immediate]; break;
      case code::set_extent: entry.extent[i.immediate] = at(i.a); break;
      case code::set_stride: entry.stride[i.immediate] = at(i.a); break;
      case code::allocate: return allocate(i.entry);
      case code::point: return point(i);
      case code::swap: return std::swap(entry, call_.arrays[i.immediate]);
      case code::upload: return call_.upload(i.entry, i.immediate);
      case code::download: return call_.download(i.entry);
      case code::fetch: return fetch(i);
      case code::batched_loop: return run_batched(i);
      case code::launch: return call_.launch(i.immediate);
      case code::fail: refuse_check(call_.queue.g, id(i.immediate), at(i.a), at(i.b));
      default: refuse({"the host's reader lacks instruction ", int(i.kind)});
    }
    // clang-format on
  }

  void allocate(id c) {
    const container& own = g.containers[c];
    call_.arrays[c].bound = first_binding_of(own);
    if (own.kind != role::table) return call_.allocate(c);
    const int64_t size = g[g.extent(c, 0)].immediate;
    std::vector<number> room(std::size_t(size) + 1);
    for (int n = 0; n < size; ++n)
      store_number(own.type, cell_address(room.data(), n, bytes_of(own.type)), g.numbers[own.first_number + n]);
    call_.provide_table(c, room.data(), size);
  }

  void point(const instruction& i) {
    const array_state source = call_.arrays[i.immediate];
    array_state& entry = call_.arrays[i.entry];
    entry.data = cell_address(source.data, at(i.a), bytes_of(i.type));
    entry.bound = source.bound;
    entry.lies_on = source.lies_on;
  }

  void fetch(const instruction& i) {
    int64_t bytes = 0;
    call_.fetch(i.entry, cell(i.type, i.a, i.b), &bytes, std::size_t(bytes_of(i.type)));
    at(i.to) = packed(i.type, load_number(i.type, &bytes));
  }

  void run_batched(const instruction& i) {
    call_.queue.enter_loop(i.entry);
    repeat(i, 1);
    call_.queue.leave_loop();
  }

  const gpu_call& call_;
};

}  // namespace plans
