// One vector's way through a serial Toeplitz multiplier: it is held, summed by blocks, multiplied
// by the step's matrix in a parallel core, and accumulated.
module binary_toeplitz_lane #(
    parameter int Ways = 2,
    parameter int Block = 39,
    parameter logic [15:0] Splits = 16'h3000,
    parameter bit Guarded = 1'b0
) (
    input  logic                       clk_i,
    input  logic                       clear_i,
    input  logic                       load_i,
    input  logic [Ways-1:0][Block-1:0] vector_i,
    input  logic [Ways-1:0]            blocks_i,    // to sum, from the cycle after load_i
    input  logic                       multiply_i,  // a cycle after blocks_i
    input  logic [2*Block-2:0]         matrix_i,    // likewise
    input  logic [Ways-1:0]            rows_i,      // to add to, two cycles after blocks_i
    input  logic                       first_i,     // likewise
    output logic [Ways-1:0][Block-1:0] product_o,
    output logic                       damaged_o
);
  logic [Ways-1:0][Block-1:0] vector_q, product_d;
  logic [Block-1:0] sum_d, sum_q[1], part[1];
  logic [2*Block-2:0] matrix[1];
  logic core_damaged;

  always_comb begin
    sum_d = '0;
    for (int k = 0; k < Ways; k++) sum_d ^= vector_q[k] & {Block{blocks_i[k]}};
  end

  assign matrix[0] = matrix_i;
  binary_toeplitz_core #(.N(Block), .Splits(Splits), .Guarded(Guarded)) u_core (
      .clk_i,
      .enable_i (multiply_i || clear_i),
      .matrix_i (matrix),
      .vector_i (sum_q),
      .product_o(part),
      .damaged_o(core_damaged)
  );

  always_comb begin
    for (int k = 0; k < Ways; k++) begin
      product_d[k] = product_o[k] & {Block{!first_i}} ^ part[0] & {Block{rows_i[k]}};
    end
  end

  always_ff @(posedge clk_i) begin
    if (load_i) vector_q <= vector_i;
    sum_q[0]  <= sum_d;
    product_o <= product_d;
    if (clear_i) begin
      vector_q  <= '0;
      product_o <= '0;
    end
  end

  if (Guarded) begin : g_guard
    logic [2:0] damaged;
    binary_shadow #(.Width(Ways * Block)) u_vector (
        .*, .enable_i(load_i), .next_i(vector_i), .value_i(vector_q), .damaged_o(damaged[0])
    );
    binary_shadow #(.Width(Block)) u_sum (
        .clk_i, .clear_i(1'b0), .enable_i(1'b1),
        .next_i(sum_d), .value_i(sum_q[0]), .damaged_o(damaged[1])
    );
    binary_shadow #(.Width(Ways * Block)) u_product (
        .*, .enable_i(1'b1), .next_i(product_d), .value_i(product_o), .damaged_o(damaged[2])
    );
    assign damaged_o = core_damaged || damaged != '0;
  end else begin : g_unguarded
    assign damaged_o = core_damaged;
  end
endmodule
