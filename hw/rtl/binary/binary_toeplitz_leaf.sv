// Lanes products of an N x N Toeplitz matrix and a vector, by the quadratic method, registered.
// Entry (row, column) of a matrix is its bit row - column + N - 1.
module binary_toeplitz_leaf #(
    parameter int N = 13,
    parameter int Lanes = 1,
    parameter bit Guarded = 1'b0
) (
    input  logic           clk_i,
    input  logic           enable_i,
    input  logic [2*N-2:0] matrix_i [Lanes],
    input  logic [  N-1:0] vector_i [Lanes],
    output logic [  N-1:0] product_o[Lanes],
    output logic           damaged_o
);
  logic [N/3-1:0][N-1:0] sums[Lanes];
  binary_toeplitz_columns #(.N(N), .Lanes(Lanes)) u_columns (.matrix_i, .vector_i, .sums_o(sums));

  // Adds the sums, and the one or two columns that are in none of them.
  function automatic logic [N-1:0] total(
      logic [N/3-1:0][N-1:0] threes, logic [2*N-2:0] matrix, logic [N-1:0] vector);
    total = '0;
    for (int i = 0; i < N / 3; i++) total ^= threes[i];
    for (int j = N / 3 * 3; j < N; j++) total ^= matrix[N-1-j+:N] & {N{vector[j]}};
  endfunction

  logic [Lanes-1:0][N-1:0] products_d, products_q;
  always_comb begin
    for (int lane = 0; lane < Lanes; lane++) begin
      products_d[lane] = total(sums[lane], matrix_i[lane], vector_i[lane]);
    end
  end
  always_comb for (int lane = 0; lane < Lanes; lane++) product_o[lane] = products_q[lane];
  always_ff @(posedge clk_i) if (enable_i) products_q <= products_d;

  if (Guarded) begin : g_guard
    binary_shadow #(.Width(Lanes * N)) u_shadow (
        .*, .clear_i(1'b0), .next_i(products_d), .value_i(products_q)
    );
  end else begin : g_unguarded
    assign damaged_o = 1'b0;
  end
endmodule
