// Calls the service through the `typescript-fetch` client: call.js URL REQUESTS.
import { ComputingApi, Configuration } from "./index";

declare const process: { argv: string[] };

async function main() {
  const api = new ComputingApi(new Configuration({ basePath: process.argv[2] }));
  const { g1, g2, key, proof } = JSON.parse(process.argv[3]);
  const pairs = [{ g1 }, { g1: ["1", "2"] }, { g1: { x: 1, y: 2 } }, { g1: "zz" }];
  const paired = await api.pairings({ pairRequest: { curve: "bn254", g2, pairs } });
  const verified = await api.verifyGroth16({
    verifyGroth16Request: { verificationKey: key, proofs: [{ proof, _public: [] }] },
  });
  for (const result of paired.results) console.log(result.gt ?? result.error?.code);
  console.log(verified.results[0].ok ? "valid" : "invalid");
}

main();
