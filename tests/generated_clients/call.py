"""Calls the service through the `python` client: call.py URL REQUESTS."""

import json
import sys

import openapi_client as client

given = json.loads(sys.argv[2])
api = client.ComputingApi(client.ApiClient(client.Configuration(host=sys.argv[1])))
pairs = [client.PointPair(g1=g1) for g1 in (given["g1"], ["1", "2"], {"x": 1, "y": 2}, "zz")]
for result in api.pairings(client.PairRequest(curve="bn254", g2=given["g2"], pairs=pairs)).results:
    print(result.gt or result.error.code)
proofs = [client.Groth16Proof(proof=given["proof"], public=[])]
verified = api.verify_groth16(
    client.VerifyGroth16Request(verification_key=given["key"], proofs=proofs)
)
print("valid" if verified.results[0].ok else "invalid")
