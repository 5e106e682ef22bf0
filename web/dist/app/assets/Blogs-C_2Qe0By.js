import{$ as e,H as f,L as n,X as r,c,gn as a,m,o,s,tt as l,un as u,z as d}from"./Switches-BT9BFXAH.js";import{t}from"./TextInput-37d3VpWt.js";import{c as p,i,t as h}from"./bits-B-_Uck56.js";import{t as g}from"./Dialog-47XAb8VK.js";import{t as _}from"./Photos-CFRZNqgb.js";import{t as v}from"./Suspend-DxVVy0Yh.js";var y=u(),b=f(`
  query LatestBlogs($after: String) {
    latestBlogs(first: 20, after: $after) {
      edges { cursor node { id title content publishedAt images { ...Photo } author { ...Author } shop { id name } } }
      pageInfo { ...More }
    }
  }
`),x=f(`
  mutation RemoveBlog($id: ID!, $reason: String) { result: deleteBlog(id: $id, reason: $reason) { userErrors { ...Refusal } } }
`);function S(){let f=m(b,{});return y.jsxs(y.Fragment,{children:[y.jsx(o,{children:a(`Latest blogs`)}),y.jsx(c,{screen:f,children:({latestBlogs:c})=>y.jsx(s,{screen:f,of:c,empty:a(`Nobody has written anything here yet.`),children:({node:f})=>y.jsxs(r,{component:`article`,className:`card`,gap:6,children:[y.jsxs(i,{children:[y.jsx(e,{fw:600,children:f.title}),y.jsx(p,{at:f.publishedAt})]}),y.jsx(h,{parts:[f.author.nickname,f.shop?.name]}),y.jsx(e,{size:`sm`,className:`prose`,children:f.content}),y.jsx(_,{photos:f.images}),y.jsxs(l,{gap:`xs`,children:[y.jsx(g,{label:a(`Remove`),button:{size:`xs`},isDangerous:!0,warning:a(`The blog, its likes and its comments will be gone for good.`),onSubmit:({text:e})=>d(x,{id:f.id,reason:e(`reason`)}).then(()=>n(f)),children:y.jsx(t,{name:`reason`,label:a(`Reason, which its author is told`),required:!0,"data-autofocus":!0})}),y.jsx(v,{person:f.author})]})]},f.id)})})]})}export{S as default};