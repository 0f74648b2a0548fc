// The register that every result passes through, and all that is linear: sums, squares, roots, and
// the shift that moves words in and out. With again_i it works on its own value.
module binary_alu #(
    parameter int M = 163,
    parameter int Tap1 = 7,
    parameter int Tap2 = 6,
    parameter int Tap3 = 3,
    parameter int SquareStride = 1,  // squarings in TakeSquares
    parameter int RootStride = 0,    // roots in TakeRoots; 0 for no roots at all
    parameter bit Stack = 1'b0,
    parameter bit Guarded = 1'b0
) (
    input  logic         clk_i,
    input  logic         clear_i,
    input  logic         enable_i,
    input  logic [  2:0] take_i,
    input  logic         again_i,
    input  logic [M-1:0] left_i,
    input  logic [M-1:0] right_i,
    input  logic [M-1:0] product_i,
    input  logic [M-1:0] top_i,
    input  logic [ 31:0] word_i,
    output logic [M-1:0] result_o,
    output logic         damaged_o
);
  import binary_pkg::*;

  if (RootStride > 0 && Tap2 != 0) begin : g_check
    $error("square roots need a trinomial");
  end

  localparam int Width = (M + 31) / 32 * 32;

  logic [Width-1:0] result_q;
  logic [M-1:0] source, result_d;
  assign result_o = result_q[M-1:0];
  assign source   = again_i ? result_o : left_i ^ right_i;

  logic [M-1:0] squares[SquareStride+1]  /* verilator split_var */;
  assign squares[0] = source;
  for (genvar i = 0; i < SquareStride; i++) begin : g_square
    binary_square #(.M(M), .Tap1(Tap1), .Tap2(Tap2), .Tap3(Tap3)) u_square (
        .value_i (squares[i]),
        .square_o(squares[i+1])
    );
  end

  logic [M-1:0] roots[RootStride+1]  /* verilator split_var */;
  assign roots[0] = source;
  for (genvar i = 0; i < RootStride; i++) begin : g_root
    binary_root #(.M(M), .Tap(Tap1)) u_root (.value_i(roots[i]), .root_o(roots[i+1]));
  end

  logic [Width-1:0] shifted;
  assign shifted = {word_i, result_q[Width-1:32]};

  logic [M-1:0] common, root, other;
  binary_select #(.Width(M)) u_common (
      .which_i (take_i[1:0]),
      .first_i (source),
      .second_i(product_i),
      .third_i (shifted[M-1:0]),
      .fourth_i(squares[1]),
      .chosen_o(common)
  );

  // The last four choices, of which those that this engine lacks cost nothing.
  assign root = take_i[0] ? roots[RootStride] : roots[RootStride > 0 ? 1 : 0];
  assign other = Stack && take_i[0] ? top_i : squares[SquareStride];
  always_comb begin
    result_d = common;
    if (take_i[2] && (SquareStride > 1 || Stack)) result_d = other;
    if (take_i[2] && RootStride > 0 && (take_i[1] || !(SquareStride > 1 || Stack))) result_d = root;
  end

  logic [Width-1:0] next;
  assign next = {take_i == TakeShifted ? shifted[Width-1:M] : '0, result_d};

  always_ff @(posedge clk_i) begin
    if (clear_i) result_q <= '0;
    else if (enable_i) result_q <= next;
  end

  if (Guarded) begin : g_guard
    binary_shadow #(.Width(Width)) u_shadow (.*, .next_i(next), .value_i(result_q));
  end else begin : g_unguarded
    assign damaged_o = 1'b0;
  end
endmodule
