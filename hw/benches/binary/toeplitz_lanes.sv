// Gives packed ports to a Toeplitz core, or with no Splits to a leaf, since a bench has no others.
module toeplitz_lanes #(
    parameter int N = 13,
    parameter logic [15:0] Splits = 0,
    parameter int Lanes = 2
) (
    input  logic                      clk_i,
    input  logic                      enable_i,
    input  logic [Lanes-1:0][2*N-2:0] matrix_i,
    input  logic [Lanes-1:0][  N-1:0] vector_i,
    output logic [Lanes-1:0][  N-1:0] product_o,
    output logic                      damaged_o
);
  logic [2*N-2:0] matrices[Lanes];
  logic [N-1:0] vectors[Lanes], products[Lanes];
  for (genvar i = 0; i < Lanes; i++) begin : g_lane
    assign {matrices[i], vectors[i], product_o[i]} = {matrix_i[i], vector_i[i], products[i]};
  end

  if (Splits == 0) begin : g_leaf
    binary_toeplitz_leaf #(N, Lanes) u_leaf (
        .*, .matrix_i(matrices), .vector_i(vectors), .product_o(products)
    );
  end else begin : g_core
    binary_toeplitz_core #(N, Splits, Lanes) u_core (
        .*, .matrix_i(matrices), .vector_i(vectors), .product_o(products)
    );
  end
endmodule
