"""First pages whose lines have known roles."""
