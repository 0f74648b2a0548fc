// The temperature of the master die of an UltraScale+ FPGA, from its system monitor (AMD's UG580).
module thermometer (
    input  logic        clk_i,  // Of at most 250 MHz.
    output logic [15:0] code_o
);
  logic converted, answered;
  logic [15:0] answer;

  // In its default mode the monitor samples the on-chip sensors in turn. Its converter's clock is
  // a 64th of clk_i, which is under the 5.2 MHz that it allows. Address 0 is the temperature.
  SYSMONE4 #(
      .INIT_42(16'h4000)
  ) u_monitor (
      .DCLK(clk_i),
      .RESET(1'b0),
      .EOC(converted),
      .DEN(converted),
      .DADDR(8'h00),
      .DWE(1'b0),
      .DI(16'h0000),
      .DRDY(answered),
      .DO(answer)
  );

  always_ff @(posedge clk_i) if (answered) code_o <= answer;
endmodule
