// Lanes products of an N x N Toeplitz matrix and a vector, fully parallel, in one cycle.
//
// Each digit of Splits, from the left, is the number of ways of one level of the recursion. All the
// products of a level are lanes of one module, so that Verilator compiles a loop and not a tree.
module binary_toeplitz_core #(
    parameter int N = 39,
    parameter logic [15:0] Splits = 16'h3000,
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
  import binary_split_pkg::*;

  localparam int Ways = int'(Splits[15:12]);
  localparam int Products = products(Ways);
  localparam int Block = (N + Ways - 1) / Ways;
  localparam int Padded = Ways * Block;

  logic [2*Block-2:0] matrices[Products*Lanes];
  logic [Block-1:0] vectors[Products*Lanes], parts[Products*Lanes];

  always_comb begin
    for (int lane = 0; lane < Lanes; lane++) begin
      automatic logic [2*Padded-2:0] matrix = (2 * Padded - 1)'(matrix_i[lane]) << (Padded - N);
      automatic logic [Padded-1:0] vector = Padded'(vector_i[lane]);
      for (int p = 0; p < Products; p++) begin
        automatic logic [2*Block-2:0] matrix_sum = '0;
        automatic logic [Block-1:0] vector_sum = '0;
        for (int k = 0; k < 2 * Ways - 1; k++) begin
          if (Terms[Ways][p].matrix[k]) matrix_sum ^= matrix[k*Block+:2*Block-1];
        end
        for (int k = 0; k < Ways; k++) begin
          if (Terms[Ways][p].vector[k]) vector_sum ^= vector[k*Block+:Block];
        end
        matrices[p*Lanes+lane] = matrix_sum;
        vectors[p*Lanes+lane]  = vector_sum;
      end
    end
  end

  if (Splits[11:0] != 0) begin : g_level
    binary_toeplitz_core #(
        .N(Block), .Splits(Splits << 4), .Lanes(Products * Lanes), .Guarded(Guarded)
    ) u_core (
        .clk_i,
        .enable_i,
        .matrix_i (matrices),
        .vector_i (vectors),
        .product_o(parts),
        .damaged_o
    );
  end else begin : g_leaves
    logic [Products-1:0] damaged;
    assign damaged_o = Guarded && damaged != '0;

    // Several equal modules, of which Yosys need map only one.
    for (genvar p = 0; p < Products; p++) begin : g_product
      binary_toeplitz_leaf #(.N(Block), .Lanes(Lanes), .Guarded(Guarded)) u_leaf (
          .clk_i,
          .enable_i,
          .matrix_i (matrices[p*Lanes+:Lanes]),
          .vector_i (vectors[p*Lanes+:Lanes]),
          .product_o(parts[p*Lanes+:Lanes]),
          .damaged_o(damaged[p])
      );
    end
  end

  always_comb begin
    for (int lane = 0; lane < Lanes; lane++) begin
      automatic logic [Ways-1:0][Block-1:0] rows = '0;
      for (int k = 0; k < Ways; k++) begin
        for (int p = 0; p < Products; p++) begin
          if (Terms[Ways][p].rows[k]) rows[k] ^= parts[p*Lanes+lane];
        end
      end
      product_o[lane] = N'(rows);
    end
  end
endmodule
