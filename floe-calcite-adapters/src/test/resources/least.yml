version: "0.2"
