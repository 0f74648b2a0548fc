// A card on the ULX3S with an ECP5-85F, reached through the board's USB serial port.
// The bus runs on the board's oscillator, and the engine on a PLL.
module ulx3s #(
    parameter int unsigned EngineMhz = 50  // A multiple of 25.
) (
    input  logic       clk_25mhz_i,
    input  logic       rx_i,
    output logic       tx_o,
    output logic [2:0] led_o,        // Running, the serial line, and the card at work.
    output logic       wifi_enable_o
);
  localparam int unsigned ClockMhz = 25;
  // The PLL's own oscillator must run at 400 to 800 MHz.
  localparam int unsigned OscillatorMhz = 600;

  if (EngineMhz % ClockMhz != 0) begin : g_check
    $error("the PLL cannot make this frequency");
  end

  logic engine_clk, locked, rst;
  // Configuration clears every flip-flop, so the reset lasts until the PLL has locked.
  // verilator lint_off PROCASSINIT
  logic [7:0] locked_q = '0;
  // verilator lint_on PROCASSINIT

  // The loop filter's settings are those that ecppll gives.
  (* ICP_CURRENT = "12", LPF_RESISTOR = "8", MFG_ENABLE_FILTEROPAMP = "1", MFG_GMCREF_SEL = "2" *)
  EHXPLLL #(
      .CLKI_DIV(1),
      .CLKFB_DIV(EngineMhz / ClockMhz),
      .CLKOP_DIV(OscillatorMhz / EngineMhz),
      .CLKOP_CPHASE(OscillatorMhz / EngineMhz - 1),
      .CLKOP_ENABLE("ENABLED"),
      .FEEDBK_PATH("CLKOP")
  ) u_pll (
      .CLKI (clk_25mhz_i),
      .CLKFB(engine_clk),
      .RST  (1'b0),
      .STDBY(1'b0),
      .CLKOP(engine_clk),
      .LOCK (locked)
  );

  always_ff @(posedge clk_25mhz_i) locked_q <= {locked_q[6:0], locked};

  assign rst = !locked_q[7];
  assign led_o[0] = !rst;
  // The board's ESP32 shares the FPGA's JTAG pins, and has no business near private keys.
  assign wifi_enable_o = 1'b0;

  logic [18:0] addr;
  logic [31:0] wdata;
  logic [1:0] awvalid, awready, wvalid, wready, bvalid, arvalid, arready, rvalid;
  logic [1:0][31:0] rdata;

  uart_bridge #(
      .ClockHz(ClockMhz * 1_000_000)
  ) u_bridge (
      .clk_i(clk_25mhz_i),
      .rst_i(rst),
      .rx_i,
      .tx_o,
      .active_o(led_o[1]),
      .addr_o(addr),
      .wdata_o(wdata),
      .awvalid_o(awvalid),
      .awready_i(awready),
      .wvalid_o(wvalid),
      .wready_i(wready),
      .bvalid_i(bvalid),
      .arvalid_o(arvalid),
      .arready_i(arready),
      .rvalid_i(rvalid),
      .rdata_i(rdata)
  );

  // verilator lint_off PINCONNECTEMPTY
  card u_card (
      .clk_i(clk_25mhz_i),
      .rst_i(rst),
      .clear_i(1'b0),
      .engine_clk_i(engine_clk),
      .emulated_i(1'b0),
      .sensors_i('0),
      .active_o(led_o[2]),

      .axil_awvalid_i(awvalid[0]),
      .axil_awready_o(awready[0]),
      .axil_awaddr_i(addr[11:0]),
      .axil_wvalid_i(wvalid[0]),
      .axil_wready_o(wready[0]),
      .axil_wdata_i(wdata),
      .axil_wstrb_i('1),
      .axil_bvalid_o(bvalid[0]),
      .axil_bready_i(1'b1),
      .axil_arvalid_i(arvalid[0]),
      .axil_arready_o(arready[0]),
      .axil_araddr_i(addr[11:0]),
      .axil_rvalid_o(rvalid[0]),
      .axil_rready_i(1'b1),
      .axil_rdata_o(rdata[0]),

      .axi_awvalid_i(awvalid[1]),
      .axi_awready_o(awready[1]),
      .axi_awid_i('0),
      .axi_awaddr_i(addr),
      .axi_awlen_i('0),
      .axi_awsize_i(3'd2),
      .axi_wvalid_i(wvalid[1]),
      .axi_wready_o(wready[1]),
      .axi_wdata_i(wdata),
      .axi_wstrb_i('1),
      .axi_bvalid_o(bvalid[1]),
      .axi_bready_i(1'b1),
      .axi_bid_o(),
      .axi_arvalid_i(arvalid[1]),
      .axi_arready_o(arready[1]),
      .axi_arid_i('0),
      .axi_araddr_i(addr),
      .axi_arlen_i('0),
      .axi_arsize_i(3'd2),
      .axi_rvalid_o(rvalid[1]),
      .axi_rready_i(1'b1),
      .axi_rid_o(),
      .axi_rdata_o(rdata[1]),
      .axi_rlast_o(),

      .ring_awvalid_o(),
      .ring_awready_i(1'b0),
      .ring_awaddr_o(),
      .ring_wvalid_o(),
      .ring_wready_i(1'b0),
      .ring_wdata_o(),
      .ring_bvalid_i(1'b0),
      .ring_bresp_i('0)
  );
  // verilator lint_on PINCONNECTEMPTY
endmodule
