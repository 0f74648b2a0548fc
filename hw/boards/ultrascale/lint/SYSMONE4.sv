// For lint only: those of the primitive's ports that the card uses.
module SYSMONE4 #(
    parameter logic [15:0] INIT_42 = '0
) (
    input  logic        DCLK,
    input  logic        RESET,
    input  logic        DEN,
    input  logic [ 7:0] DADDR,
    input  logic        DWE,
    input  logic [15:0] DI,
    output logic        EOC,
    output logic        DRDY,
    output logic [15:0] DO
);
endmodule
