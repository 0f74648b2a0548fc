// Multiplies modulo z^M + z^Tap + 1 as a Toeplitz matrix, made of a_i, times the vector b_i, with
// nothing left to reduce (Adikari et al., section 3). The first split, of Ways ways, is serial: one
// parallel core takes its 3, 6 or 9 products in turn. The result follows 3 cycles after those.
//
// With Twin, a start with twin_i only sets its vector aside. The next start multiplies both vectors
// by one matrix, and the two results come in that order, a cycle apart.
module binary_toeplitz_multiplier #(
    parameter int M = 1223,
    parameter int Tap = 255,
    parameter int Ways = 2,
    parameter logic [15:0] Splits = 16'h4430,
    parameter bit Twin = 1'b0,
    parameter bit Guarded = 1'b0
) (
    input  logic         clk_i,
    input  logic         clear_i,
    input  logic         start_i,
    input  logic         twin_i,
    input  logic [M-1:0] a_i,
    input  logic [M-1:0] b_i,
    output logic         ready_o,
    output logic         valid_o,
    output logic [M-1:0] product_o,
    output logic         damaged_o
);
  import binary_split_pkg::*;

  if (2 * Tap > M) begin : g_check
    $error("the matrix is made in two folds, so Tap must be at most M / 2");
  end

  localparam int Steps = products(Ways);
  localparam int Block = (M + Ways - 1) / Ways;
  localparam int N = Ways * Block;

  // The matrix's rows are the product's coefficients from Tap upward, and then those below Tap.
  function automatic logic [2*N-2:0] matrix_of(logic [M-1:0] a);
    logic [M-1:0] column = {a[Tap-1:0], a[M-1:Tap]};
    logic [M-1:0] row = column ^ column << Tap;
    row ^= row >> (M - Tap);
    return (2 * N - 1)'({column, row[M-1:1]}) << (N - M);
  endfunction

  logic aside, load, free, active, last;
  logic [$clog2(Steps)-1:0] step;
  assign aside = Twin && twin_i;
  assign load = start_i && !aside;
  assign ready_o = free || aside;

  binary_steps #(.Steps(Steps)) u_steps (
      .clk_i,
      .clear_i,
      .start_i (load),
      .ready_o (free),
      .active_o(active),
      .step_o  (step),
      .last_o  (last)
  );

  // Block Ways - 1 is in every product's matrix, and saying so saves its gate.
  logic [2*Ways-2:0] matrix_blocks;
  logic [Ways-1:0] vector_blocks, rows;
  always_comb begin
    {matrix_blocks, vector_blocks, rows} = '0;
    for (int p = 0; p < Steps; p++) begin
      if (int'(step) == p) begin
        matrix_blocks = Terms[Ways][p].matrix[2*Ways-2:0];
        vector_blocks = Terms[Ways][p].vector[Ways-1:0];
        rows = Terms[Ways][p].rows[Ways-1:0];
      end
    end
    if (Ways != 3) matrix_blocks[Ways-1] = 1'b1;
  end

  logic [2*N-2:0] matrix_d, matrix_q;
  logic [2*Block-2:0] sum_d, sum_q;
  assign matrix_d = matrix_of(a_i);
  always_comb begin
    sum_d = '0;
    for (int k = 0; k < 2 * Ways - 1; k++) begin
      sum_d ^= matrix_q[k*Block+:2*Block-1] & {(2 * Block - 1) {matrix_blocks[k]}};
    end
  end

  logic multiply_q;
  logic [1:0] first_q;
  logic [1:0][Ways-1:0] rows_q;
  logic [2:0] last_q;
  always_ff @(posedge clk_i) begin
    if (load) matrix_q <= matrix_d;
    sum_q <= sum_d;
    multiply_q <= active;
    first_q <= {first_q[0], step == '0};
    rows_q <= {rows_q[0], rows};
    last_q <= {last_q[1:0], last};
    if (clear_i) begin
      matrix_q <= '0;
      last_q   <= '0;
    end
  end

  logic [M-1:0] vectors[Twin+1], result;
  logic [N-1:0] results[Twin+1];
  logic [Twin:0] lane_damaged;
  assign vectors[0] = b_i;
  for (genvar i = 0; i <= Twin; i++) begin : g_lane
    binary_toeplitz_lane #(
        .Ways(Ways), .Block(Block), .Splits(Splits), .Guarded(Guarded)
    ) u_lane (
        .clk_i,
        .clear_i,
        .load_i    (load),
        .vector_i  (N'(vectors[i])),
        .blocks_i  (vector_blocks),
        .multiply_i(multiply_q),
        .matrix_i  (sum_q),
        .rows_i    (rows_q[1]),
        .first_i   (first_q[1]),
        .product_o (results[i]),
        .damaged_o (lane_damaged[i])
    );
  end
  assign product_o = {result[M-Tap-1:0], result[M-1:M-Tap]};

  if (Twin) begin : g_twin
    logic [M-1:0] aside_q, second_q;
    logic waiting_q, paired_q, second_valid_q;
    logic [2:0] twin_last_q;
    always_ff @(posedge clk_i) begin
      if (start_i) waiting_q <= aside;
      if (start_i && aside) aside_q <= b_i;
      if (load) paired_q <= waiting_q;
      twin_last_q <= {twin_last_q[1:0], last && paired_q};
      second_q <= M'(results[0]);
      second_valid_q <= last_q[2];
      if (clear_i) {aside_q, waiting_q, twin_last_q, second_valid_q} <= '0;
    end
    assign vectors[1] = aside_q;
    assign valid_o = twin_last_q[2] || second_valid_q;
    assign result = second_valid_q ? second_q : M'(results[1]);
  end else begin : g_single
    assign valid_o = last_q[2];
    assign result  = M'(results[0]);
  end

  if (Guarded) begin : g_guard
    logic [3:0] damaged;
    binary_shadow #(.Width(2 * N - 1)) u_matrix (
        .*, .enable_i(load), .next_i(matrix_d), .value_i(matrix_q), .damaged_o(damaged[0])
    );
    binary_shadow #(.Width(2 * Block + 2 * Ways + 2)) u_stages (
        .clk_i, .clear_i(1'b0), .enable_i(1'b1), .damaged_o(damaged[1]),
        .next_i ({sum_d, active, first_q[0], step == '0, rows_q[0], rows}),
        .value_i({sum_q, multiply_q, first_q, rows_q})
    );
    binary_shadow #(.Width(3)) u_last (
        .*, .enable_i(1'b1), .next_i({last_q[1:0], last}), .value_i(last_q), .damaged_o(damaged[2])
    );

    logic [$bits(step)+2:0] steps;
    (* dont_touch = "yes" *)
    binary_steps #(.Steps(Steps)) u_steps (
        .*, .start_i(load),
        .ready_o(steps[0]), .active_o(steps[1]), .last_o(steps[2]), .step_o(steps[3+:$bits(step)])
    );
    assign damaged[3] = steps != {step, last, active, free};
    assign damaged_o  = damaged != '0 || lane_damaged != '0;
  end else begin : g_unguarded
    assign damaged_o = lane_damaged != '0;
  end
endmodule
