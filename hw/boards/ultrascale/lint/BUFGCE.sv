// For lint only: the ports of a gated global clock buffer.
module BUFGCE #(
    parameter CE_TYPE = "SYNC"
) (
    input  logic I,
    input  logic CE,
    output logic O
);
endmodule
