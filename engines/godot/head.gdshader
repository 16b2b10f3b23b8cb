shader_type spatial;

