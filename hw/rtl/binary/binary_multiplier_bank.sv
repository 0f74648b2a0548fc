// Count multipliers that take products in turn, so that results come in the order of their starts.
// Each result comes with the register that was named at its start.
module binary_multiplier_bank #(
    parameter int M = 163,
    parameter int Tap1 = 7,
    parameter int Tap2 = 6,
    parameter int Tap3 = 3,
    parameter logic [127:0] Kind = "malu",
    parameter int Digit = 4,
    parameter int Chunk = M,
    parameter int Count = 1,
    parameter bit Guarded = 1'b0
) (
    input  logic         clk_i,
    input  logic         clear_i,
    input  logic         start_i,
    input  logic         twin_i,
    input  logic [  4:0] target_i,
    input  logic [M-1:0] a_i,
    input  logic [M-1:0] b_i,
    output logic         ready_o,
    output logic         empty_o,
    output logic         valid_o,
    output logic [  4:0] target_o,
    output logic [M-1:0] product_o,
    output logic         damaged_o
);
  if (Count > 1 && Kind == "dmoci") begin : g_check
    $error("a twin must go to the same multiplier as the product after it");
  end
  if (Count > 1 && Guarded) begin : g_check_guard
    $error("the turn has no guard");
  end

  logic [Count-1:0] turn_q, ready, valid, damaged;
  logic [M-1:0] products[Count];
  for (genvar i = 0; i < Count; i++) begin : g_multiplier
    binary_multiplier #(
        .M(M), .Tap1(Tap1), .Tap2(Tap2), .Tap3(Tap3), .Kind(Kind), .Digit(Digit), .Chunk(Chunk),
        .Guarded(Guarded)
    ) u_multiplier (
        .clk_i,
        .clear_i,
        .start_i  (start_i && (Count == 1 || turn_q[i])),
        .twin_i,
        .a_i,
        .b_i,
        .ready_o  (ready[i]),
        .valid_o  (valid[i]),
        .product_o(products[i]),
        .damaged_o(damaged[i])
    );
  end

  // If any is ready, so is the one whose turn it is, which started longest ago.
  assign ready_o = |ready;
  assign valid_o = |valid;
  always_comb begin
    product_o = '0;
    for (int i = 0; i < Count; i++) if (Count == 1 || valid[i]) product_o |= products[i];
  end

  always_ff @(posedge clk_i) begin
    if (start_i) turn_q <= turn_q << 1 | turn_q >> (Count - 1);
    if (clear_i) turn_q <= Count'(1);
  end

  // A multiplier has at most two products under way, or five with twins, so this never fills.
  localparam int Bits = $clog2(2 * Count + 4);
  binary_targets #(.Bits(Bits)) u_targets (.*, .push_i(start_i), .pop_i(valid_o));

  if (Guarded) begin : g_guard
    logic empty, valid_q;
    logic [4:0] target, difference_q;
    (* dont_touch = "yes" *)
    binary_targets #(.Bits(Bits)) u_targets (
        .*, .push_i(start_i), .pop_i(valid_o), .empty_o(empty), .target_o(target)
    );
    always_ff @(posedge clk_i) begin
      {valid_q, difference_q} <= {valid_o, target ^ target_o};
      damaged_o <= damaged != '0 || empty != empty_o || valid_q && difference_q != '0;
    end
  end else begin : g_unguarded
    assign damaged_o = damaged != '0;
  end
endmodule
