import { wordSet } from "../../text/memo.ts";

export const READS =
  wordSet(`select with values table show describe desc explain use begin start commit end rollback savepoint
  release declare fetch close help pragma`);
export const WRITES =
  wordSet(`insert update merge upsert replace create alter grant comment copy load import set reset lock unlock
  vacuum analyze analyse reindex cluster refresh rename attach detach optimize checkpoint listen notify flush`);
/** Words that make a reading statement write, wherever they stand. */
export const WRITES_WITHIN = wordSet(
  "insert update merge into create alter grant nextval backup restore dbcc refresh prepared reconfigure",
);
export const DESTROYS_WITHIN =
  wordSet(`delete drop truncate revoke shutdown kill exec execute overwrite program pg_terminate_backend
  lo_unlink dblink dblink_exec xp_cmdshell load_extension writefile pg_drop_replication_slot query_to_xml`);
/** After these, `delete` and `update` name an event, a lock or a privilege. */
export const NAMES_AN_EVENT = wordSet("on for key before after or of");

/** What may stand before a bracket in a statement that only reads. Any other function may write. */
export const BEFORE_BRACKET =
  wordSet(`select from join where and or not in on as by using exists any all some values over filter group having when then
  else case union intersect except distinct between like ilike is limit offset top lateral with materialized explain array
  row rollup cube sets grouping interval apply pivot unpivot index cast convert try_cast extract varchar nvarchar char
  decimal numeric count sum avg min max stddev variance median mode percentile_cont percentile_disc bool_and bool_or
  array_agg string_agg group_concat listagg row_number rank dense_rank ntile lag lead first_value last_value coalesce
  nullif ifnull isnull nvl if iif greatest least abs round ceil ceiling floor mod power sqrt exp ln log sign trunc truncate
  random rand lower upper length len char_length trim ltrim rtrim substr substring left right lpad rpad concat concat_ws
  replace position strpos instr split_part format md5 hex regexp_replace regexp_match regexp_matches now date time datetime
  timestamp year month day hour age date_trunc date_part date_format date_add date_sub dateadd datediff strftime julianday
  getdate curdate to_char to_date to_timestamp unix_timestamp from_unixtime unnest generate_series array_length
  json_agg jsonb_agg json_extract json_value json_object json_build_object jsonb_build_object json_each to_json row_to_json
  jsonb_array_elements typeof version database current_database current_setting pg_size_pretty pg_database_size
  pg_relation_size pg_total_relation_size`);

/** All that may follow `begin`, `start` or `commit` when it only marks a transaction. */
export const TRANSACTION =
  wordSet(`begin start commit transaction tran work deferred immediate exclusive isolation level
  read only write committed uncommitted repeatable serializable ,`);

export const READING_PRAGMA = /_(?:x?info|list|check|count)$/;
/** Given no value, these still act. */
export const ACTING_PRAGMA = /checkpoint|optimize|vacuum|shrink/;
