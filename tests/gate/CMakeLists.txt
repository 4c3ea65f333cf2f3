indexlint_python_test(gate
  assume_test.py base_tree_test.py baseline_test.py changed_since_test.py configuration_test.py
  contracts_test.py formats_test.py nolint_test.py shard_test.py traces_test.py
  untouched_test.py)
